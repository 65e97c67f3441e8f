//! A study file as a document that a form can change one setting at a time. Comments and layout
//! survive, so the form and the text stay one and the same.
//!
//! A *path* names a setting by its keys and list indices, joined by dots, as in `menus.0.items`.

use std::collections::BTreeMap;

pub use toml::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item};

use super::definition::Definition;
use super::file::idle_keys;
use super::order::Order;
use super::settings::Design;
use crate::kinds::Kind;
use crate::kinds::settings::KindSettings;
use crate::phrases::Phrases;

/// A study file's settings, with the defaults of those that it leaves out. They may be wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub kind: Kind,
    given: Table,
    defaults: Table,
}

fn find<'a>(table: &'a Table, path: &str) -> Option<&'a Value> {
    let mut parts = path.split('.');
    let top = table.get(parts.next()?)?;
    parts.try_fold(top, |value, part| match part.parse::<usize>() {
        Ok(index) => value.get(index),
        Err(_) => value.get(part),
    })
}

impl Settings {
    /// Returns None unless the text is TOML and names a kind.
    pub fn read(text: &str) -> Option<Self> {
        let given: Table = text.parse().ok()?;
        let kind = given.get("kind")?.as_str()?.parse().ok()?;
        let language = given
            .get("language")
            .and_then(Value::as_str)
            .unwrap_or("en");
        let texts = given.get("texts").cloned().map(Value::try_into);
        let texts: BTreeMap<String, String> = texts.and_then(Result::ok).unwrap_or_default();
        let mut preset = Definition::preset_in(kind, Phrases::new(language, &texts));
        preset.name.clear();
        preset.shared.order = Order::Latin;
        let defaults = Table::try_from(preset).ok()?;
        Some(Self {
            kind,
            given,
            defaults,
        })
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        let key = path.split('.').next()?;
        // A list in the file replaces the default list as a whole.
        let has_own_list = self.given.get(key).is_some_and(Value::is_array);
        find(&self.given, path).or_else(|| find(&self.defaults, path).filter(|_| !has_own_list))
    }

    pub fn is(&self, path: &str, text: &str) -> bool {
        self.get(path).and_then(Value::as_str) == Some(text)
    }

    /// The entries of the list at `path`.
    pub fn list(&self, path: &str) -> &[Value] {
        self.get(path)
            .and_then(Value::as_array)
            .map_or(&[], Vec::as_slice)
    }
}

/// One change to a study file.
#[derive(Debug, Clone)]
pub enum Change {
    /// Sets the value at a path or, with None, removes it.
    Set(String, Option<Value>),
    /// Adds a table to the end of the list with this key.
    Add(&'static str, Table),
    Remove(&'static str, usize),
    /// Swaps an entry of a list with the one before it.
    MoveUp(&'static str, usize),
}

/// Returns the file's text after a change, or None if the file's shape does not allow it.
pub fn changed(text: &str, change: Change) -> Option<String> {
    let before = Settings::read(text)?;
    let mut document: DocumentMut = text.parse().ok()?;
    match change {
        Change::Set(path, value) => {
            if let Some((key, _)) = path.split_once('.')
                && !before.list(key).is_empty()
            {
                list_mut(&mut document, key, &before)?;
            }
            set(&mut document, &path, value.as_ref())?;
            if path == "language" {
                translate_default_questions(&mut document, &before)?;
            }
        }
        Change::Add(key, table) => {
            list_mut(&mut document, key, &before)?.push(to_table(&table.into())?)
        }
        Change::Remove(key, index) if index < before.list(key).len() => {
            let list = list_mut(&mut document, key, &before)?;
            list.remove(index);
            if list.is_empty() {
                document.remove(key);
                // Without the key, the default entries would come back.
                if find(&before.defaults, &format!("{key}.0")).is_some() {
                    set(&mut document, key, Some(&Value::Array(Vec::new())))?;
                }
            }
        }
        Change::Remove(..) => return None,
        Change::MoveUp(key, index) => {
            let list = list_mut(&mut document, key, &before)?;
            let upper = list.get(index.checked_sub(1)?)?.clone();
            let lower = list.get(index)?.clone();
            replace(list.get_mut(index - 1)?, lower);
            replace(list.get_mut(index)?, upper);
        }
    }
    remove_idle_keys(&mut document, before.kind);
    Some(document.to_string())
}

fn to_table(value: &Value) -> Option<toml_edit::Table> {
    let mut table = Item::Value(value.to_string().parse().ok()?)
        .into_table()
        .ok()?;
    table.decor_mut().set_prefix("\n");
    Some(table)
}

/// Puts a table in another's place in the file.
fn replace(place: &mut toml_edit::Table, mut table: toml_edit::Table) {
    table.set_position(place.position());
    *place = table;
}

/// The list of tables under `key`. If the file has it in another form, or relies on its default, it
/// is first written out as `[[key]]` tables.
fn list_mut<'a>(
    document: &'a mut DocumentMut,
    key: &str,
    settings: &Settings,
) -> Option<&'a mut ArrayOfTables> {
    if !document.get(key).is_some_and(Item::is_array_of_tables) {
        let tables: ArrayOfTables = settings
            .list(key)
            .iter()
            .map(to_table)
            .collect::<Option<_>>()?;
        document.remove(key);
        document.insert(key, tables.into());
    }
    document.get_mut(key)?.as_array_of_tables_mut()
}

fn set(document: &mut DocumentMut, path: &str, value: Option<&Value>) -> Option<()> {
    let mut parts = Vec::from_iter(path.split('.'));
    let key = parts.pop()?;
    let mut parent = document.as_item_mut();
    for part in parts {
        parent = match part.parse::<usize>() {
            Ok(index) => parent.get_mut(index)?,
            Err(_) => parent
                .as_table_like_mut()?
                .entry(part)
                .or_insert(toml_edit::table()),
        };
    }
    let parent = parent.as_table_like_mut()?;
    let Some(value) = value else {
        parent.remove(key);
        return Some(());
    };
    let mut value: toml_edit::Value = value.to_string().parse().ok()?;
    match parent.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(parent.insert(key, value.into())),
    }
    Some(())
}

/// After a change of language, translates the default questions that the file has written out.
fn translate_default_questions(document: &mut DocumentMut, before: &Settings) -> Option<()> {
    let after = Settings::read(&document.to_string())?;
    for key in ["questions", "final_questions"]
        .into_iter()
        .filter(|key| before.given.contains_key(*key))
    {
        let old_defaults = before.defaults.get(key)?.as_array()?;
        for (index, question) in before.list(key).iter().enumerate() {
            let is_same = |default: &Value| {
                ["text", "choices"]
                    .iter()
                    .all(|part| default.get(part) == question.get(part))
            };
            let Some(place) = old_defaults.iter().position(is_same) else {
                continue;
            };
            for part in ["text", "choices"] {
                let translated = find(&after.defaults, &format!("{key}.{place}.{part}"));
                set(document, &format!("{key}.{index}.{part}"), translated)?;
            }
        }
    }
    Some(())
}

/// Removes the keys that a change has left without effect, which would get the file refused.
fn remove_idle_keys(document: &mut DocumentMut, kind: Kind) {
    let Ok(Ok(own)) = document
        .to_string()
        .parse::<Table>()
        .map(|table| KindSettings::read(kind, table))
    else {
        return;
    };
    // The second round finds the keys that only `design` gave an effect, if the first has removed that.
    for _ in 0..2 {
        let design = document
            .get("design")
            .and_then(Item::as_str)
            .and_then(|name| name.parse().ok());
        for idle in idle_keys(design.unwrap_or(Design::Between), &own) {
            idle.keys.iter().for_each(|key| drop(document.remove(key)));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FILE: &str = "# Approved in May\nname = 's'\nkind = 'menu'\nblocks = 2  # was 4\nlengths = [8]\n\n[recruiter]\n# Ask for a code\n";

    fn setting(path: &str, value: impl Into<Value>) -> Change {
        Change::Set(path.into(), Some(value.into()))
    }

    fn after(changes: impl IntoIterator<Item = Change>) -> (String, Definition) {
        let text = changes.into_iter().fold(FILE.to_string(), |text, change| {
            changed(&text, change).unwrap()
        });
        let study = Definition::read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        (text, study)
    }

    fn ids(study: &Definition) -> Vec<&str> {
        study
            .shared
            .questions
            .iter()
            .map(|question| question.id.as_str())
            .collect()
    }

    #[test]
    fn a_change_keeps_the_comments_and_drops_only_what_has_no_effect() {
        let menu = "name = 'a'\nitems = ['x', 'y']".parse().unwrap();
        let (text, _) = after([
            setting("blocks", 3),
            Change::Add("menus", menu),
            setting("recruiter.completion_code", "C"),
        ]);
        for kept in [
            "# Approved in May",
            "blocks = 3  # was 4",
            "# Ask for a code",
            "[[menus]]",
        ] {
            assert!(text.contains(kept), "{text}");
        }
        assert!(!text.contains("lengths"), "{text}");
        after([
            setting("design", "within"),
            setting("order", "fixed"),
            setting("design", "between"),
        ]);
    }

    #[test]
    fn default_questions_can_be_moved_removed_and_translated() {
        let (_, study) = after([
            Change::MoveUp("questions", 2),
            Change::Remove("questions", 0),
            setting("language", "de"),
        ]);
        assert_eq!(ids(&study), ["handedness", "gender"]);
        let (_, german) = after([setting("language", "de")]);
        assert_eq!(study.shared.questions[1], german.shared.questions[1]);
        assert!(
            ids(&after([0, 0, 0].map(|index| Change::Remove("questions", index))).1).is_empty()
        );
    }

    proptest! {
        #[test]
        fn any_text_set_through_the_form_reads_back(text in "[a\"'\\\\\n\r#\\[é ]{0,12}b") {
            let (_, study) = after([setting("consent", text.as_str()), setting("questions.1.text", text.as_str())]);
            prop_assert_eq!(&study.shared.consent, &text);
            prop_assert_eq!(&study.shared.questions[1].text, &text);
        }
    }
}
