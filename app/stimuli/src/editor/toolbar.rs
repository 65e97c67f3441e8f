//! The formatting toolbar (group G3).

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::group::Group;
use web_sys::MouseEvent;

use super::dropdown::dropdown;
use super::fields::tool;
use super::rich_text::Style;
use super::state::{self, Dialog, Editor};

/// A drop-down's options, each as a label and a value for `execCommand`. The first option is the
/// text's default.
type Choices = [(&'static str, &'static str)];
const FONTS: &Choices = &[
    ("Sans", "sans-serif"),
    ("Serif", "serif"),
    ("Mono", "monospace"),
];
const SIZES: &Choices = &[
    ("Normal", "3"),
    ("Small", "2"),
    ("Large", "5"),
    ("Huge", "6"),
];
const COLOURS: &Choices = &[
    ("Black", "rgb(31, 35, 40)"),
    ("Red", "rgb(200, 40, 40)"),
    ("Orange", "rgb(190, 100, 0)"),
    ("Green", "rgb(25, 125, 60)"),
    ("Blue", "rgb(30, 90, 210)"),
];

pub(super) fn toolbar(editor: Editor) -> AnyView {
    let command = move |label, picture, command: &'static str| {
        let is_switch = !["undo", "redo", "removeFormat"].contains(&command);
        let pressed = Signal::derive(move || {
            is_switch.then(|| editor.text.style.read().on.contains(&command))
        });
        let press = Callback::new(move |event: MouseEvent| {
            editor.act(&event, command);
            editor.text.run(command, "");
        });
        tool(label, picture, pressed, press)
    };
    let opens = move |label, picture, kind| {
        tool(
            label,
            picture,
            Signal::stored(None),
            Callback::new(move |event: MouseEvent| state::open(editor, &event, kind)),
        )
    };
    let choice = move |name,
                       command: &'static str,
                       property: &str,
                       choices: &'static Choices,
                       current: fn(&Style) -> &str| {
        let chosen = Signal::derive(move || {
            choices
                .iter()
                .position(|choice| choice.1 == current(&editor.text.style.read()))
                .unwrap_or(0)
        });
        let face = match property {
            "color" => view! {
                <span
                    class="swatch"
                    style=move || format!("background: {}", choices[chosen.get()].1)
                ></span>
            }
            .into_any(),
            _ => view! { <span>{move || choices[chosen.get()].0}</span> }.into_any(),
        };
        let styled = |&(label, value): &(&'static str, &str)| {
            (
                label,
                if property.is_empty() {
                    String::new()
                } else {
                    format!("{property}: {value}")
                },
            )
        };
        let choose = Callback::new(move |index: usize| editor.text.run(command, choices[index].1));
        dropdown(
            editor,
            name,
            face,
            choices.iter().map(styled).collect(),
            chosen,
            choose,
        )
    };
    let inserts = editor.application.has(Group::Window).then(|| {
        [
            opens("Insert a link", lu::LuLink, Dialog::Link),
            opens("Insert a picture", lu::LuImage, Dialog::Picture),
        ]
    });
    view! {
        <div class="toolbar">
            <div class="tools choices">
                {choice("Font", "fontName", "font-family", FONTS, |style| &style.font)}
                {choice("Size", "fontSize", "", SIZES, |style| &style.size)}
                {choice("Colour", "foreColor", "color", COLOURS, |style| &style.colour)}
            </div>
            <div class="tools">
                {command("Bold", lu::LuBold, "bold")} {command("Italic", lu::LuItalic, "italic")}
                {command("Underline", lu::LuUnderline, "underline")}
                {command("Remove formatting", lu::LuEraser, "removeFormat")}
                <span class="divider"></span> {command("Undo", lu::LuUndo2, "undo")}
                {command("Redo", lu::LuRedo2, "redo")}
            </div>
            <div class="tools">
                {command("Align left", lu::LuAlignLeft, "justifyLeft")}
                {command("Centre", lu::LuAlignCenter, "justifyCenter")}
                {command("Align right", lu::LuAlignRight, "justifyRight")}
                {command("Bulleted list", lu::LuList, "insertUnorderedList")}
                {command("Numbered list", lu::LuListOrdered, "insertOrderedList")} {inserts}
            </div>
        </div>
    }
    .into_any()
}
