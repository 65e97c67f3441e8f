//! The banner that says that the design came from a shared link, and offers to keep it or close it.

use leptos::prelude::*;
use tapsight_project::DesignKind;

use crate::studio::Studio;
use crate::ui::controls::button;

pub fn banner(Studio { work, notices, .. }: Studio, kind: DesignKind) -> AnyView {
    let keep = move || {
        work.edit_open(None, |open| open.keep_shared(kind));
        notices.tell("This design is now your own. Undo brings back the one that you had.");
    };
    let close = move || work.edit_open(None, |open| open.close_shared(kind));
    view! {
        <div class="shared" role="status" data-shared>
            <p>
                <strong>"This is a shared design."</strong>
                " Your own is untouched, whatever you change here."
            </p>
            {button("close-shared", "Back to my own").does(close)}
            {button("keep-shared", "Keep it in place of my own").does(keep)}
        </div>
    }
    .into_any()
}
