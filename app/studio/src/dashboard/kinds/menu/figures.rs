//! The figures of Li et al. on a menu study's own data.

use leptos::prelude::*;
use tapsight_study::kinds::Kind;

use crate::dashboard::results::series::{ShownFigures, line_charts};
use crate::ui::controls::help;

pub fn view(figures: ShownFigures) -> AnyView {
    view! {
        <div class="columns">{line_charts(Kind::Menu, figures)}</div>
        {help(
            "Times are of correct, usable trials. Dashed lines are the times that the studio's \
             model gives for those same trials. Press a name in a key to hide or show its line.",
        )}
    }
    .into_any()
}
