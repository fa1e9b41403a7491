//! Turns the bytes of a file into text. Any other encoding than these three is for the caller to convert.

/// What Windows-1252 has at 0x80..0xA0, where Latin-1 has control codes. ChessBase writes this encoding.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', //
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// Decodes UTF-8, UTF-16 or Windows-1252, and says whether any of it was the last, which is only a guess.
/// Every line of the text ends in a plain `\n`.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let mut text = Text { text: String::with_capacity(bytes.len()), previous: ' ' };
    let mut is_guess = false;
    if let Some(unit) = utf16_order(bytes) {
        for decoded in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
            text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    } else {
        // A database is often several files joined together, so each piece of it is taken as UTF-8 if it can be.
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().for_each(|c| text.push(c));
            for &byte in chunk.invalid() {
                text.push(WINDOWS_1252.get(usize::from(byte) - 0x80).copied().unwrap_or(char::from(byte)));
                is_guess = true;
            }
        }
    }
    (text.text, is_guess)
}

/// Says how to read a code unit, if this is UTF-16. Without a byte order mark, the zero bytes of ASCII show that.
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
    previous: char,
}

impl Text {
    fn push(&mut self, c: char) {
        match c {
            '\n' if self.previous == '\r' => {}
            '\r' => self.text.push('\n'),
            // Byte order marks (one for each file that was joined), padding and the DOS end-of-file mark are no text.
            '\u{feff}' | '\0' | '\u{1a}' => {}
            // Web pages leave zero-width spaces among the moves. In Thai and Khmer they part the words, and stay.
            '\u{200b}' if self.previous.is_ascii() => {}
            _ => self.text.push(c),
        }
        self.previous = c;
    }
}
