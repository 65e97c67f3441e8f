//! Alphabetical order, as the readers of various languages expect it.

use unicode_normalization::UnicodeNormalization;

use crate::labels::fold;

/// For each alphabet, the letters that have a place of their own. In each run, the later letters
/// follow the first. Any other accented letter sorts with its plain one.
const ALPHABETS: [&str; 10] = [
    // English, French, German, Russian and most others
    "ий",
    // Swedish and Finnish
    "zåäö",
    // Danish and Norwegian
    "zæøå",
    // Spanish
    "nñ",
    // Polish
    "aą cć eę lł nń oó sś zźż",
    // Czech and Slovak, in which "ch" is one letter, here written ĥ
    "cč hĥ rř sš zž",
    // Turkish
    "cç gğ hı oö sş uü",
    // Hungarian
    "oöő uüű",
    // Romanian
    "aăâ iî sș tț",
    // Ukrainian
    "гґ еє иіїй",
];

/// Letters that lose no accent when folded, but sort as these plain ones.
const SPELLINGS: [(char, &str); 6] = [
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ø', "o"),
    ('ł', "l"),
    ('đ', "d"),
];

/// One way to sort labels.
#[derive(Clone, Copy)]
struct Convention {
    alphabet: &'static str,
    /// Whether "9" comes before "10".
    reads_numbers: bool,
    /// Whether spaces and punctuation are passed over, as in a dictionary.
    skips_gaps: bool,
}

/// A plain letter, and the rank among the letters that follow it. For a number, the letter is 0 and
/// the rank is its value.
pub type Key = Vec<(char, u64)>;

impl Convention {
    fn own_place(self, letter: char) -> Option<(char, u64)> {
        self.alphabet.split(' ').find_map(|run| {
            Some((
                run.chars().next()?,
                run.chars().position(|own| own == letter)? as u64,
            ))
        })
    }

    fn key(self, label: &str) -> Key {
        let mut label = label.to_lowercase();
        if self.alphabet.contains('ĥ') {
            label = label.replace("ch", "ĥ");
        }
        let mut key = Key::new();
        for character in label
            .nfc()
            .filter(|character| !self.skips_gaps || character.is_alphanumeric())
        {
            if let Some(digit) = character
                .to_digit(10)
                .filter(|_| self.reads_numbers)
                .map(u64::from)
            {
                match key.last_mut() {
                    Some(('0', value)) => *value = value.saturating_mul(10).saturating_add(digit),
                    _ => key.push(('0', digit)),
                }
            } else if character.is_ascii() {
                key.push((character, 0));
            } else if let Some(place) = self.own_place(character) {
                key.push(place);
            } else {
                let spelling = SPELLINGS.iter().find(|(letter, _)| *letter == character);
                let plain = spelling.map_or_else(
                    || fold(&character.to_string()),
                    |(_, plain)| plain.to_string(),
                );
                key.extend(plain.chars().map(|letter| (letter, 0)));
            }
        }
        key
    }
}

/// The key by which "Sort A to Z" sorts.
pub fn key(label: &str) -> Key {
    Convention {
        alphabet: ALPHABETS[0],
        reads_numbers: true,
        skips_gaps: false,
    }
    .key(label)
}

/// Whether the labels are known, and in order by any one convention.
pub fn is_sorted(labels: &[&str]) -> bool {
    if labels.iter().any(|label| label.is_empty()) {
        return false;
    }
    let are_plain = labels.iter().all(|label| label.is_ascii());
    let alphabets = if are_plain {
        &ALPHABETS[..1]
    } else {
        &ALPHABETS
    };
    alphabets.iter().any(|&alphabet| {
        [[true, false], [false, false], [true, true]]
            .into_iter()
            .any(|[reads_numbers, skips_gaps]| {
                let convention = Convention {
                    alphabet,
                    reads_numbers,
                    skips_gaps,
                };
                labels.iter().map(|label| convention.key(label)).is_sorted()
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_sorted_in_its_own_language_and_not_backwards() {
        for list in [
            "Ändern,Anzeigen,Öffnen,Optionen,Schließen,Schlüssel",
            "Arkiv,Visa,Zooma,Återställ,Ändra,Öppna",
            "Vis,Zoom,Ændre,Øge,Åbn",
            "Nube,Nuevo,Ñandú,Opción",
            "Lupa,Łącze,Sortuj,Ścieżka",
            "Hledat,Chyba,Import,Sdílet,Šablona",
            "Иконки,Йога,Копия",
            "Track 2,Track 9,Track 10",
            "E-book,Edit,E-mail",
        ] {
            let mut labels = Vec::from_iter(list.split(','));
            assert!(is_sorted(&labels), "{list}");
            labels.reverse();
            assert!(!is_sorted(&labels), "{list}");
        }
    }
}
