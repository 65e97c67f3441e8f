//! Formats the main text. It uses `execCommand`, which keeps the browser's undo and input methods
//! working.

use leptos::html::Div;
use leptos::prelude::*;

use web_sys::{Node, Range};

use crate::dom::{self, html_document};

/// The commands that are either on or off at the caret.
const SWITCHES: [&str; 8] = [
    "bold",
    "italic",
    "underline",
    "insertUnorderedList",
    "insertOrderedList",
    "justifyLeft",
    "justifyCenter",
    "justifyRight",
];

/// The formatting at the caret.
#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub on: Vec<&'static str>,
    pub font: String,
    pub size: String,
    pub colour: String,
}

#[derive(Clone, Copy)]
pub struct RichText {
    pub element: NodeRef<Div>,
    pub style: RwSignal<Style>,
    /// The last selection in the main text, kept for when the focus is on a toolbar button or in a
    /// dialog.
    range: StoredValue<Option<Range>, LocalStorage>,
}

impl RichText {
    pub fn new() -> Self {
        Self {
            element: NodeRef::new(),
            style: RwSignal::default(),
            range: StoredValue::new_local(None),
        }
    }

    fn selection(self) -> Option<Range> {
        let range = html_document()
            .get_selection()
            .ok()?
            .filter(|selection| selection.range_count() > 0)?
            .get_range_at(0)
            .ok()?;
        self.element
            .get_untracked()?
            .contains(range.common_ancestor_container().ok().as_ref())
            .then_some(range)
    }

    /// Remembers the selection and its formatting, if the selection is in the main text.
    pub fn notice_selection(self) {
        let Some(range) = self.selection() else {
            return;
        };
        self.range.set_value(Some(range.clone_range()));
        let value = |command| {
            html_document()
                .query_command_value(command)
                .unwrap_or_default()
        };
        let on = SWITCHES
            .into_iter()
            .filter(|command| html_document().query_command_state(command) == Ok(true))
            .collect();
        let style = Style {
            on,
            font: value("fontName"),
            size: value("fontSize"),
            colour: value("foreColor"),
        };
        if *self.style.read_untracked() != style {
            self.style.set(style);
        }
    }

    pub fn has_selected_text(self) -> bool {
        self.range
            .read_value()
            .as_ref()
            .is_some_and(|range| !range.collapsed())
    }

    /// Puts the focus and the selection back in the main text.
    pub fn resume(self) {
        // Restore the selection only if it was lost. Setting it again would drop any formatting
        // that was chosen for the next letter.
        let lost = self
            .range
            .get_value()
            .filter(|_| self.selection().is_none());
        dom::focus(self.element.get_untracked());
        if let (Some(range), Ok(Some(selection))) = (lost, html_document().get_selection()) {
            selection
                .remove_all_ranges()
                .and_then(|()| selection.add_range(&range))
                .ok();
        }
    }

    /// Runs a formatting command on the main text. If a one-line field has the focus, the focus
    /// stays there and only undo and redo apply, since that field's text is plain.
    pub fn run(self, command: &str, value: &str) {
        let in_a_line = html_document()
            .active_element()
            .is_some_and(|field| field.matches(".field[data-field]") == Ok(true));
        if in_a_line && !["undo", "redo"].contains(&command) {
            return;
        }
        if !in_a_line {
            self.resume();
        }
        // When Chromium turns a line into a list, it moves the caret to the start of the line. So
        // note the selection here, and restore it afterwards.
        let before = if command.ends_with("List") {
            self.selected_characters()
        } else {
            None
        };
        html_document()
            .exec_command_with_show_ui_and_value(command, false, value)
            .ok();
        if let Some(before) = before.filter(|&before| self.selected_characters() != Some(before)) {
            self.select_characters(before);
        }
        self.notice_selection();
    }

    /// How many UTF-16 units and pictures lie before each end of the selection.
    fn selected_characters(self) -> Option<[u32; 2]> {
        let element = self.element.get_untracked()?;
        let selected = self.selection()?;
        let before = html_document().create_range().ok()?;
        before.select_node_contents(&element).ok()?;
        before
            .set_end(
                &selected.start_container().ok()?,
                selected.start_offset().ok()?,
            )
            .ok()?;
        let pictures = dom::select_all(&element, "img");
        let length = |range: &Range| {
            let within = pictures
                .iter()
                .filter(|picture| range.intersects_node(picture) == Ok(true));
            range.to_string().length() + within.count() as u32
        };
        Some([length(&before), length(&before) + length(&selected)])
    }

    /// Finds the node, and the offset within it, that lies `characters` from the start of the text.
    /// A picture counts as one character.
    fn place_after(self, mut characters: u32) -> Option<(Node, u32)> {
        let walker = html_document()
            .create_tree_walker(&*self.element.get_untracked()?)
            .ok()?;
        loop {
            let node = walker.next_node().ok()??;
            if node.node_name() == "IMG" {
                if characters <= 1 {
                    let siblings_before =
                        std::iter::successors(node.previous_sibling(), Node::previous_sibling)
                            .count();
                    return Some((node.parent_node()?, siblings_before as u32 + characters));
                }
                characters -= 1;
            } else if let Some(text) = node.node_value() {
                let length = text.encode_utf16().count() as u32;
                if characters <= length {
                    return Some((node, characters));
                }
                characters -= length;
            }
        }
    }

    fn select_characters(self, [start, end]: [u32; 2]) -> Option<()> {
        let (start_node, start_offset) = self.place_after(start)?;
        let (end_node, end_offset) = self.place_after(end)?;
        html_document()
            .get_selection()
            .ok()??
            .set_base_and_extent(&start_node, start_offset, &end_node, end_offset)
            .ok()
    }

    /// Links the selected text or, with none, inserts `label` as the link.
    pub fn link(self, address: &str, label: &str) {
        let has_scheme = address.starts_with("https://") || address.starts_with("http://");
        let address = if has_scheme {
            address.to_string()
        } else {
            format!("https://{address}")
        };
        if self.has_selected_text() {
            return self.run("createLink", &address);
        }
        // Let the browser write the markup, so that whatever the person typed is escaped.
        if let Ok(link) = html_document().create_element("a") {
            link.set_attribute("href", &address).ok();
            link.set_text_content(Some(if label.is_empty() { &address } else { label }));
            self.run("insertHTML", &(link.outer_html() + "&nbsp;"));
        }
    }
}
