//! The letters by which the languages of Europe name the pieces.

/// The letters of the king, the queen, the rook, the bishop and the knight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Language {
    pub name: &'static str,
    letters: [&'static str; 5],
}

const fn language(name: &'static str, letters: [&'static str; 5]) -> Language {
    Language { name, letters }
}

pub const ENGLISH: Language = language("English", ["K", "Q", "R", "B", "N"]);

/// The Scandinavian languages and Croatian write as German does, and Italian as Spanish does.
pub const OTHERS: [Language; 11] = [
    language("German", ["K", "D", "T", "L", "S"]),
    language("French", ["R", "D", "T", "F", "C"]),
    language("Spanish", ["R", "D", "T", "A", "C"]),
    language("Portuguese", ["R", "D", "T", "B", "C"]),
    language("Romanian", ["R", "D", "T", "N", "C"]),
    language("Dutch", ["K", "D", "T", "L", "P"]),
    language("Polish", ["K", "H", "W", "G", "S"]),
    language("Czech", ["K", "D", "V", "S", "J"]),
    language("Hungarian", ["K", "V", "B", "F", "H"]),
    language("Russian", ["Kp", "Ф", "Л", "C", "K"]),
    language("Ukrainian", ["Kp", "Ф", "T", "C", "K"]),
];

/// Cyrillic and Latin letters that look alike are mixed freely in Russian notation.
fn latin(c: char) -> char {
    "КСТрасех".chars().zip("KCTpacex".chars()).find(|&(cyrillic, _)| cyrillic == c).map_or(c, |(_, latin)| latin)
}

impl Language {
    /// Spells a move with the English letters. `None` if it has a capital that is no piece in this language.
    pub fn translate(self, word: &str) -> Option<String> {
        if self == ENGLISH || word == "Z0" {
            return Some(word.into());
        }
        let word: String = word.chars().map(latin).collect();
        let (mut english, mut rest) = (String::new(), &word[..]);
        while let Some(c) = rest.chars().next() {
            let length = match self.letters.iter().position(|letter| rest.starts_with(letter)) {
                Some(piece) => {
                    english += ENGLISH.letters[piece];
                    self.letters[piece].len()
                }
                None if c.is_uppercase() && c != 'O' => return None,
                None => {
                    english.push(c);
                    c.len_utf8()
                }
            };
            rest = &rest[length..];
        }
        Some(english)
    }
}
