//! The formatting toolbar (group G3).

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::group::Group;
use tapsight_study::phrases::Phrase;
use web_sys::MouseEvent;

use super::dropdown::dropdown;
use super::fields::tool;
use super::rich_text::Style;
use super::state::{self, Dialog, Editor};
use crate::phrases::phrase;

/// A drop-down's options, each as a label and a value for `execCommand`. The first option is the
/// text's default.
type Choices = [(Phrase, &'static str)];
const FONTS: &Choices = &[
    (Phrase::ToolbarSans, "sans-serif"),
    (Phrase::ToolbarSerif, "serif"),
    (Phrase::ToolbarMono, "monospace"),
];
const SIZES: &Choices = &[
    (Phrase::ToolbarNormal, "3"),
    (Phrase::ToolbarSmall, "2"),
    (Phrase::ToolbarLarge, "5"),
    (Phrase::ToolbarHuge, "6"),
];
const COLOURS: &Choices = &[
    (Phrase::ToolbarBlack, "rgb(31, 35, 40)"),
    (Phrase::ToolbarRed, "rgb(200, 40, 40)"),
    (Phrase::ToolbarOrange, "rgb(190, 100, 0)"),
    (Phrase::ToolbarGreen, "rgb(25, 125, 60)"),
    (Phrase::ToolbarBlue, "rgb(30, 90, 210)"),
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
            _ => view! { <span>{move || phrase(choices[chosen.get()].0)}</span> }.into_any(),
        };
        let styled = |&(label, value): &(Phrase, &str)| {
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
            opens(Phrase::DialogLinkTitle, lu::LuLink, Dialog::Link),
            opens(Phrase::DialogPictureTitle, lu::LuImage, Dialog::Picture),
        ]
    });
    view! {
        <div class="toolbar">
            <div class="tools choices">
                {choice(Phrase::ToolbarFont, "fontName", "font-family", FONTS, |style| &style.font)}
                {choice(Phrase::ToolbarSize, "fontSize", "", SIZES, |style| &style.size)}
                {choice(
                    Phrase::ToolbarColour,
                    "foreColor",
                    "color",
                    COLOURS,
                    |style| &style.colour,
                )}
            </div>
            <div class="tools">
                {command(Phrase::ToolbarBold, lu::LuBold, "bold")}
                {command(Phrase::ToolbarItalic, lu::LuItalic, "italic")}
                {command(Phrase::ToolbarUnderline, lu::LuUnderline, "underline")}
                {command(Phrase::ToolbarRemoveFormatting, lu::LuEraser, "removeFormat")}
                <span class="divider"></span> {command(Phrase::ToolbarUndo, lu::LuUndo2, "undo")}
                {command(Phrase::ToolbarRedo, lu::LuRedo2, "redo")}
            </div>
            <div class="tools">
                {command(Phrase::ToolbarAlignLeft, lu::LuAlignLeft, "justifyLeft")}
                {command(Phrase::ToolbarCentre, lu::LuAlignCenter, "justifyCenter")}
                {command(Phrase::ToolbarAlignRight, lu::LuAlignRight, "justifyRight")}
                {command(Phrase::ToolbarBulletedList, lu::LuList, "insertUnorderedList")}
                {command(Phrase::ToolbarNumberedList, lu::LuListOrdered, "insertOrderedList")}
                {inserts}
            </div>
        </div>
    }
    .into_any()
}
