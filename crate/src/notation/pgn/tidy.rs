//! Takes out of a text what files and web pages leave in it.

/// The same text, in which every line ends in a plain `\n`.
pub fn tidy(text: &str) -> String {
    let (mut tidied, mut previous) = (String::with_capacity(text.len()), ' ');
    // Byte order marks (one for each file that was joined), padding and the DOS end-of-file mark are no text.
    for c in text.chars().filter(|c| !matches!(c, '\u{feff}' | '\0' | '\u{1a}')) {
        match c {
            '\n' if previous == '\r' => {}
            '\r' => tidied.push('\n'),
            // Web pages leave zero-width spaces among the moves. In Thai and Khmer they part the words, and stay.
            '\u{200b}' if previous.is_ascii() => {}
            _ => tidied.push(c),
        }
        previous = c;
    }
    tidied
}
