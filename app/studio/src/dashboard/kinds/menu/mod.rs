//! The dashboard's views of a menu study.

pub mod figures;
pub mod form;
pub mod preview;
pub mod replay;

use tapsight_study::kinds::Kind;
use tapsight_study::kinds::menu::settings::MenuSettings;

use crate::dashboard::studies::template::Template;

pub fn template() -> Template {
    let MenuSettings {
        lengths, blocks, ..
    } = MenuSettings::default();
    Template {
        kind: Kind::Menu,
        label: "The paper's menu study",
        action: "menu-preset",
        usual_keys: format!("lengths = {lengths:?}\nblocks = {blocks}"),
    }
}
