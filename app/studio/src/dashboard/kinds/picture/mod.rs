//! The dashboard's views of a picture study.

mod areas;
pub mod form;
pub mod preview;
pub mod replay;

use tapsight_study::kinds::Kind;

use crate::dashboard::studies::template::Template;

pub fn template() -> Template {
    Template {
        kind: Kind::Picture,
        label: "A test of your screenshots",
        action: "picture-preset",
        usual_keys: String::new(),
    }
}
