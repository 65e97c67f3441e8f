//! One screen in the preview of a study.

use leptos::prelude::*;
use tapsight_data::menu::Input;
use tapsight_stimuli::cards::{self, actions, all, button, nothing};
use tapsight_stimuli::phrases::phrase;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::device::Needs;

// The visible areas in which the screens are shown.
const PHONE_PX: [f32; 2] = [360.0, 560.0];
pub const COMPUTER_PX: [f32; 2] = [1024.0, 640.0];

/// The size of the window in which a study with these needs is previewed.
pub fn window_px(needs: &Needs) -> [f32; 2] {
    let needs_computer = needs.input == Some(Input::Mouse) || needs.viewport[0] > 2.0 * PHONE_PX[0];
    let [width, height] = if needs_computer {
        COMPUTER_PX
    } else {
        PHONE_PX
    };
    [width.max(needs.viewport[0]), height.max(needs.viewport[1])]
}

pub struct PreviewScreen {
    /// Its name in the list of screens. Of several with one name, only the first is listed.
    pub name: String,
    pub view: Box<dyn Fn() -> AnyView>,
}

impl PreviewScreen {
    pub fn new(name: impl Into<String>, view: impl Fn() -> AnyView + 'static) -> Self {
        Self {
            name: name.into(),
            view: Box::new(view),
        }
    }
}

pub fn card(screen: &'static str, title: String, body: AnyView) -> AnyView {
    cards::card(screen, nothing(), title, NodeRef::new(), body)
}

/// A card of text, with a button that does nothing.
pub fn text_card(screen: &'static str, title: String, text: AnyView, action: Phrase) -> AnyView {
    let action = button("button primary", "preview", phrase(action), |_| ());
    card(screen, title, all([text, actions(action)]))
}
