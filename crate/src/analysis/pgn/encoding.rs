//! From the bytes of a file to text, whichever program saved it.

/// What Windows-1252 puts at 0x80..0xA0, where Latin-1 has control codes. It is the "Latin-1" that ChessBase writes.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', //
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Decodes UTF-8, UTF-16 or Latin-1. Every line of the result ends in a plain `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = Text { text: String::with_capacity(bytes.len()), after_return: false };
    if let Some(unit) = utf16_order(bytes) {
        for decoded in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
            text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    } else {
        // Databases are often several files joined, so the choice between UTF-8 and Latin-1 is made piece by piece.
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().for_each(|c| text.push(c));
            for &byte in chunk.invalid() {
                text.push(WINDOWS_1252.get(usize::from(byte) - 0x80).copied().unwrap_or(char::from(byte)));
            }
        }
    }
    text.text
}

/// How to read a code unit, if this is UTF-16. With no byte order mark, the zero halves of ASCII give it away.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let head = &bytes[..bytes.len().min(1024)];
    let mostly_zero = |half| head.chunks_exact(2).filter(|pair| pair[half] == 0).count() > head.len() / 8;
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if mostly_zero(1) => Some(u16::from_le_bytes),
        _ if mostly_zero(0) => Some(u16::from_be_bytes),
        _ => None,
    }
}

struct Text {
    text: String,
    after_return: bool,
}

impl Text {
    fn push(&mut self, c: char) {
        match c {
            '\n' if self.after_return => {}
            '\r' => self.text.push('\n'),
            // Byte order marks (one for each file joined), zero-width spaces, padding and the DOS end-of-file mark.
            '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}' => {}
            _ => self.text.push(c),
        }
        self.after_return = c == '\r';
    }
}
