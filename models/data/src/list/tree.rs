//! Builds a menu from the rows of a list, whichever way they give its levels and groups.

use unicode_normalization::UnicodeNormalization;

use crate::menu::{Item, MAX_ITEMS, MAX_LEVELS, Menu, PATH_SEPARATOR, SEPARATOR};
use crate::{ReadError, labels};

/// A line that begins with this is the heading of a group.
pub(super) const HEADING: &str = "## ";

/// Writes a label so that it is not read as a path or a heading.
pub fn escape(label: &str) -> String {
    let label = label.replace(PATH_SEPARATOR, r" \> ");
    if label.starts_with(HEADING) {
        format!(r"\{label}")
    } else {
        label
    }
}

fn unescape(text: &str) -> String {
    let text = text.trim();
    let text = text
        .strip_prefix('\\')
        .filter(|rest| rest.starts_with(HEADING))
        .unwrap_or(text);
    text.replace(r" \> ", PATH_SEPARATOR)
}

#[derive(Default)]
struct Group {
    heading: String,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    label: String,
    /// None while the item has been named only in the paths of others.
    uses: Option<f32>,
    groups: Vec<Group>,
    /// The index of the group that the next child joins.
    current: usize,
}

impl Node {
    /// Goes on with the group that has this heading, or else begins a new one.
    fn turn_to_group(&mut self, heading: &str) {
        let same = |group: &Group| {
            !heading.is_empty() && labels::fold(&group.heading) == labels::fold(heading)
        };
        self.current = self
            .groups
            .iter()
            .position(same)
            .unwrap_or(self.groups.len());
        if self.current == self.groups.len() {
            self.groups.push(Group {
                heading: heading.into(),
                nodes: Vec::new(),
            });
        }
    }

    /// The child with this label, which is added if the current group lacks it. A label that is part of
    /// a longer path may be in any group, and in another letter case.
    fn child(&mut self, label: String, is_in_path: bool, count: &mut usize) -> &mut Self {
        if self.groups.is_empty() {
            self.turn_to_group("");
        }
        let others = if is_in_path {
            0..self.groups.len()
        } else {
            0..0
        };
        let find = |is_it: &dyn Fn(&str) -> bool| {
            let mut groups = [self.current].into_iter().chain(others.clone());
            groups.find_map(|group| {
                Some((
                    group,
                    self.groups[group]
                        .nodes
                        .iter()
                        .position(|node| is_it(&node.label))?,
                ))
            })
        };
        let lower = |text: &str| String::from_iter(text.to_lowercase().nfc());
        let wanted = lower(&label);
        let found = find(&|other| other == label)
            .or_else(|| find(&|other| is_in_path && lower(other) == wanted));
        let (group, place) = found.unwrap_or_else(|| {
            *count += 1;
            let nodes = &mut self.groups[self.current].nodes;
            nodes.push(Self {
                label,
                ..Self::default()
            });
            (self.current, nodes.len() - 1)
        });
        &mut self.groups[group].nodes[place]
    }

    fn flatten(self, depth: usize, items: &mut Vec<Item>) {
        let groups = self
            .groups
            .into_iter()
            .filter(|group| !group.nodes.is_empty());
        for (number, Group { mut heading, nodes }) in groups.enumerate() {
            for (place, mut node) in nodes.into_iter().enumerate() {
                items.push(Item {
                    label: std::mem::take(&mut node.label),
                    starts_group: number > 0 && place == 0,
                    heading: std::mem::take(&mut heading),
                    depth,
                    uses: node.uses.unwrap_or(1.0),
                });
                node.flatten(depth + 1, items);
            }
        }
    }
}

/// One row of a list.
pub(super) struct Entry {
    pub line: u64,
    /// How many of the parents of the row above, and that row itself, are this row's parents too.
    pub depth: usize,
    /// The rest of the row's path. Its last part is a label, a heading or a [`SEPARATOR`].
    pub parts: Vec<String>,
    pub uses: f32,
    /// The heading of the row's group, if the list has a column for that.
    pub group: String,
}

/// A cell's text on one line, with single spaces.
pub(super) fn tidy(cell: &str) -> String {
    Vec::from_iter(crate::sheet::unguard(cell.trim()).split_whitespace()).join(" ")
}

/// Splits a path into its parts.
pub(super) fn parts(text: &str) -> Vec<String> {
    text.split(PATH_SEPARATOR)
        .map(|part| part.trim().into())
        .collect()
}

pub(super) fn build(entries: impl IntoIterator<Item = Entry>) -> Result<Menu, ReadError> {
    let mut root = Node::default();
    let mut count = 0;
    let mut path: Vec<String> = Vec::new();
    for Entry {
        line,
        depth,
        mut parts,
        uses,
        group,
    } in entries
    {
        let fault = |cause: String| Err(ReadError::Line { line, cause });
        if depth > path.len() {
            return fault("it is further in than a child of the item above it would be".into());
        }
        if parts.iter().any(String::is_empty) {
            return fault("it has no label".into());
        }
        if depth + parts.len() > MAX_LEVELS {
            return fault(format!("a menu may have at most {MAX_LEVELS} levels"));
        }
        let last = parts.pop().unwrap_or_default();
        path.truncate(depth);
        path.extend(parts.iter().map(|part| unescape(part)));

        let parent = path.iter().fold(&mut root, |node, label| {
            node.child(label.clone(), true, &mut count)
        });
        if !group.is_empty() {
            parent.turn_to_group(&group);
        }
        if let Some(heading) = last.strip_prefix(HEADING) {
            parent.turn_to_group(&unescape(heading));
        } else if last != SEPARATOR {
            let label = unescape(&last);
            if parent
                .child(label.clone(), false, &mut count)
                .uses
                .replace(uses)
                .is_some()
            {
                return fault(format!(
                    "{label:?} is there twice; a label can come again only in another group or under another parent"
                ));
            }
            path.push(label);
        } else if group.is_empty() {
            parent.turn_to_group("");
        }
        if count > MAX_ITEMS {
            return fault(format!("a menu may have at most {MAX_ITEMS} labels"));
        }
    }
    let mut items = Vec::new();
    root.flatten(0, &mut items);
    let menu = Menu::new(items);
    if menu.leaves().len() < 2 {
        return Err(ReadError::File(
            "a menu needs at least two labels, one on each line".into(),
        ));
    }
    Ok(menu)
}
