//! Logs the pointer, keys, caret and boxes within an element. Typed text is masked here, before it
//! can leave the page.

mod caret;
pub mod pointer;

use leptos::prelude::*;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::Group;
use tapsight_study::kinds::editing::event::{CARET_STEP_PX, EditingEvent};
use tapsight_study::kinds::editing::replay::NamedBox;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, InputEvent, KeyboardEvent, PointerEvent, WheelEvent};

use self::caret::LineAtWrap;
use crate::EventSink;
use crate::dom::{self, listen};

/// The keys that are logged by name, since they reveal nothing about the text.
const COMMAND_KEYS: &str = "Enter Tab Backspace Delete Escape ArrowLeft ArrowRight ArrowUp \
                            ArrowDown Home End PageUp PageDown";
const MODIFIER_KEYS: &str = "Shift Control Alt AltGraph Meta CapsLock";

/// The values that were last logged, so that only changes are logged.
#[derive(Default)]
struct Logged {
    regions: Vec<NamedBox>,
    caret: Option<Point>,
    focus: Option<Group>,
    selected: usize,
}

/// Where the events go, and how they are measured and masked.
#[derive(Clone, Copy)]
pub struct RecorderSettings {
    pub log: EventSink,
    pub pixels: Pixels,
    /// The size of the screen that the recorded element stands for.
    pub size: Signal<[f32; 2]>,
    pub keep_text: bool,
}

#[derive(Clone, Copy)]
struct Recorder {
    root: StoredValue<Element, LocalStorage>,
    log: EventSink,
    pixels: Pixels,
    size: Signal<[f32; 2]>,
    logged: StoredValue<Logged>,
    line_at_wrap: StoredValue<LineAtWrap>,
    /// Whether the latest input was a key press, in which case a change of focus is the person's
    /// own doing.
    by_key: StoredValue<bool>,
    /// Whether a paste is being carried out. A paste is logged as one edit, and the insertions that
    /// carry it out are not logged.
    pasting: StoredValue<bool>,
}

fn group_of(element: &Element) -> Option<Group> {
    element
        .closest("[data-group]")
        .ok()??
        .get_attribute("data-group")?
        .parse()
        .ok()
}

fn target_group(event: &web_sys::Event) -> Option<Group> {
    group_of(event.target()?.dyn_ref()?)
}

fn key_name(event: &KeyboardEvent, keep_text: bool) -> String {
    let key = event.key();
    let among = |names: &str| names.split(' ').any(|name| name == key);
    match () {
        _ if keep_text || among(COMMAND_KEYS) => key,
        _ if among(MODIFIER_KEYS) => "modifier".into(),
        _ => "character".into(),
    }
}

impl Recorder {
    /// Converts a position in the viewport to the pixels that the log uses.
    fn place(self, at: Point) -> Point {
        let Some(root) = self
            .root
            .try_get_value()
            .filter(|_| self.pixels == Pixels::Own)
        else {
            return at;
        };
        let shown = dom::area(&root);
        let scale = self.size.get_untracked()[0] / shown.width.max(1.0);
        Point {
            x: ((at.x - shown.x) * scale).round(),
            y: ((at.y - shown.y) * scale).round(),
        }
    }

    /// Measures the boxes, and logs those that have appeared, moved or disappeared.
    fn regions(self, t_ms: f64) {
        let Some(root) = self.root.try_get_value() else {
            return;
        };
        let measure = |element: &web_sys::HtmlElement| {
            let area = dom::area(element);
            let group = group_of(element)?;
            let [from, to] = [[area.x, area.y], [area.right(), area.bottom()]]
                .map(|corner| self.place(corner.into()));
            let name = element
                .get_attribute("data-region")
                .unwrap_or_else(|| group.to_string());
            Some(NamedBox {
                name,
                group,
                area: ScreenBox::between(from.x, from.y, to.x, to.y),
            })
        };
        let now: Vec<_> = dom::select_all(&root, "[data-group], [data-region]")
            .iter()
            .filter_map(measure)
            .collect();
        let before = std::mem::replace(&mut self.logged.write_value().regions, now.clone());
        let gone = before
            .iter()
            .filter(|old| now.iter().all(|new| new.name != old.name))
            .map(|old| (old, None));
        let changed = now
            .iter()
            .filter(|new| !before.contains(new))
            .map(|new| (new, Some(new.area)));
        for (
            &NamedBox {
                ref name, group, ..
            },
            area,
        ) in gone.chain(changed)
        {
            self.log.at(
                t_ms,
                EditingEvent::Region {
                    name: name.clone(),
                    group,
                    area,
                },
            );
        }
        self.caret(t_ms);
    }

    fn caret(self, t_ms: f64) {
        let Some(root) = self.root.try_get_value() else {
            return;
        };
        let at = caret::position(&root, self.line_at_wrap.get_value()).map(|at| self.place(at));
        let at = at.map(|at| Point {
            x: (at.x / CARET_STEP_PX).round() * CARET_STEP_PX,
            y: at.y.round(),
        });
        if std::mem::replace(&mut self.logged.write_value().caret, at) != at {
            self.log.at(t_ms, EditingEvent::Caret { at });
        }
    }

    fn focus(self, cause: &web_sys::Event) {
        let group = target_group(cause);
        if std::mem::replace(&mut self.logged.write_value().focus, group) != group {
            self.log.caused_by(cause, EditingEvent::Focus { group });
        }
    }

    fn selection(self, cause: &web_sys::Event) {
        self.caret(cause.time_stamp());
        let selection = document()
            .get_selection()
            .ok()
            .flatten()
            .filter(|selection| !selection.is_collapsed());
        let length = selection.map_or(0, |selection| selection.to_string().length() as usize);
        if std::mem::replace(&mut self.logged.write_value().selected, length) != length {
            self.log
                .caused_by(cause, EditingEvent::Selection { length });
        }
    }

    /// Logs a paste, and inserts its plain text without any markup.
    fn paste(self, event: &ClipboardEvent) {
        event.prevent_default();
        let text = event
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok())
            .unwrap_or_default();
        let one_line = dom::closest(event, "[aria-multiline]").is_none();
        self.log.caused_by(
            event,
            EditingEvent::Edit {
                kind: "insertFromPaste".into(),
                length: text.chars().count(),
            },
        );
        self.pasting.set_value(true);
        dom::insert_text(&if one_line {
            text.replace(['\r', '\n'], " ")
        } else {
            text
        });
        self.pasting.set_value(false);
    }
}

/// Logs the input within `root`, whose boxes have `data-group` and whose text fields have
/// `data-field`. The boxes are measured again whenever a signal that `moves` reads changes.
pub fn start(
    root: &Element,
    RecorderSettings {
        log,
        pixels,
        size,
        keep_text,
    }: RecorderSettings,
    moves: impl Fn() + 'static,
) {
    let line_at_wrap = StoredValue::new(LineAtWrap::NextLine);
    let recorder = Recorder {
        root: StoredValue::new_local(root.clone()),
        log,
        pixels,
        size,
        logged: Default::default(),
        line_at_wrap,
        by_key: Default::default(),
        pasting: Default::default(),
    };

    pointer::record(root, log, move |at| recorder.place(at), |_| None);
    listen(root, "pointerdown", move |event: &PointerEvent| {
        recorder
            .line_at_wrap
            .set_value(LineAtWrap::Towards(pointer::position(event).y));
        recorder.by_key.set_value(false);
        recorder.focus(event);
    });
    listen(root, "wheel", move |event: &WheelEvent| {
        log.caused_by(
            event,
            EditingEvent::Wheel {
                by: [event.delta_x() as f32, event.delta_y() as f32].into(),
            },
        )
    });
    listen(root, "scroll", move |event: &web_sys::Event| {
        let top_px = event
            .target()
            .and_then(|target| target.dyn_into::<Element>().ok())
            .map_or(0.0, |field| field.scroll_top() as f32);
        log.caused_by(
            event,
            EditingEvent::Scroll {
                group: target_group(event),
                top_px,
            },
        );
        recorder.caret(event.time_stamp());
    });

    // Before the first click, key presses go to the page and not to the editor, so a study listens
    // on the whole window. In the studio, keys outside the editor belong to the studio.
    let keys: web_sys::EventTarget = if pixels == Pixels::Viewport {
        window().into()
    } else {
        root.clone().into()
    };
    listen(&keys, "keydown", move |event: &KeyboardEvent| {
        let to_line_end = event.key() == "End" || (event.meta_key() && event.key() == "ArrowRight");
        recorder.line_at_wrap.set_value(if to_line_end {
            LineAtWrap::LineEnd
        } else {
            LineAtWrap::NextLine
        });
        recorder.by_key.set_value(true);
        log.caused_by(
            event,
            EditingEvent::KeyDown {
                key: key_name(event, keep_text),
            },
        );
    });
    listen(&keys, "keyup", move |event: &KeyboardEvent| {
        log.caused_by(
            event,
            EditingEvent::KeyUp {
                key: key_name(event, keep_text),
            },
        );
        // At a line wrap, the End key moves the caret without changing the selection.
        recorder.caret(event.time_stamp());
    });
    listen(root, "input", move |event: &InputEvent| {
        if !recorder.pasting.get_value() {
            log.caused_by(
                event,
                EditingEvent::Edit {
                    kind: event.input_type(),
                    length: event.data().map_or(0, |data| data.chars().count()),
                },
            );
            recorder.caret(event.time_stamp());
        }
    });
    listen(root, "paste", move |event| recorder.paste(event));
    listen(root, "drop", |event: &web_sys::Event| {
        event.prevent_default()
    });
    for (kind, active) in [("compositionstart", true), ("compositionend", false)] {
        listen(root, kind, move |event| {
            log.caused_by(event, EditingEvent::Composition { active })
        });
    }
    listen(&document(), "selectionchange", move |event| {
        recorder.selection(event)
    });
    listen(root, "focusin", move |event: &web_sys::Event| {
        // A change of focus by the pointer was already logged at the press. Log it here only if a
        // key caused it, or if a dialog takes or gives up the focus.
        let in_dialog = |group| group == Some(Group::Window);
        if recorder.by_key.get_value()
            || in_dialog(target_group(event))
            || in_dialog(recorder.logged.read_value().focus)
        {
            recorder.focus(event);
        }
    });
    for kind in ["focusin", "focusout"] {
        listen(root, kind, move |_: &web_sys::Event| {
            dom::next_frame(move |frame_ms| recorder.caret(frame_ms))
        });
    }

    recorder.regions(dom::now_ms());
    Effect::new(move || {
        size.track();
        moves();
        dom::next_frame(move |frame_ms| recorder.regions(frame_ms));
    });
}

/// Which pixels the log's positions are in.
#[derive(Clone, Copy, PartialEq)]
pub enum Pixels {
    /// The viewport's pixels, which give positions as the person sees them.
    Viewport,
    /// The pixels of the screen that the editor stands for, however small the editor is shown.
    Own,
}
