// What the engine says to the GUI.

/** Control characters are dropped, since a line break in a path or a message would start a command of its own. */
export const send = (line: string): void => void process.stdout.write(`${line.replace(/\p{Cc}+/gu, ' ')}\n`);

export const note = (text: string): void => send(`info string ${text}`);
