//! The designer's own project, and any design from a shared link that is shown in front of it.

use std::collections::BTreeMap;

use crate::Project;
use crate::project::DesignKind;

/// The project that the studio has open. A design from a shared link hides the designer's own
/// design of that kind without replacing it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OpenProject {
    /// What the pages show and change.
    pub shown: Project,
    /// The designer's own designs that shared ones are hiding. Each is held in a whole project, of
    /// which only the design of the key's kind is used.
    behind: BTreeMap<DesignKind, Project>,
}

impl OpenProject {
    pub fn new(own: Project) -> Self {
        Self {
            shown: own,
            behind: BTreeMap::new(),
        }
    }

    /// The project without any shared design. Only this is stored in the browser.
    pub fn own(&self) -> Project {
        let mut own = self.shown.clone();
        for (&kind, behind) in &self.behind {
            own.adopt(behind.clone(), kind);
        }
        own
    }

    /// The project that Save writes on the page for `kind`. It has the design shown on that page,
    /// even a shared one, and the designer's own design of the other kind.
    pub fn to_save(&self, kind: DesignKind) -> Project {
        let mut project = self.own();
        project.adopt(self.shown.clone(), kind);
        project
    }

    /// Replaces the designer's own project, and leaves any shared design in front of it.
    pub fn set_own(&mut self, own: Project) {
        let before = std::mem::replace(self, Self::new(own));
        for &kind in before.behind.keys() {
            self.open_shared(before.shown.clone(), kind);
        }
    }

    pub fn is_shared(&self, kind: DesignKind) -> bool {
        self.behind.contains_key(&kind)
    }

    /// Shows the design of this kind from `shared`, and sets the designer's own aside.
    pub fn open_shared(&mut self, shared: Project, kind: DesignKind) {
        self.behind
            .entry(kind)
            .or_insert_with(|| self.shown.clone());
        self.shown.adopt(shared, kind);
    }

    /// Makes the shared design the designer's own, in place of the one that it was hiding.
    pub fn keep_shared(&mut self, kind: DesignKind) {
        self.behind.remove(&kind);
    }

    /// Discards the shared design, and shows the designer's own again.
    pub fn close_shared(&mut self, kind: DesignKind) {
        if let Some(own) = self.behind.remove(&kind) {
            self.shown.adopt(own, kind);
        }
    }
}

#[cfg(test)]
mod tests {
    use tapsight_synthesis::layout::Theme;

    use super::*;

    fn with_menu(text: &str) -> Project {
        let mut project = Project::default();
        project.menus.a.set_text(text.into());
        project
    }

    #[test]
    fn no_change_puts_a_shared_design_in_place_of_the_designers_own_until_they_keep_it() {
        let mut open = OpenProject::new(with_menu("My\nOwn"));
        open.open_shared(with_menu("First\nLink"), DesignKind::Menus);
        open.open_shared(with_menu("Second\nLink"), DesignKind::Menus);
        open.shown.menus.a.set_text("Edited\nLink".into());
        open.shown.screens.a.theme = Theme::Red;
        assert_eq!(
            (open.own().menus.a.text.as_str(), open.own().screens.a.theme),
            ("My\nOwn", Theme::Red)
        );

        open.set_own(with_menu("Other\nTab"));
        let mut closed = open.clone();
        closed.close_shared(DesignKind::Menus);
        assert_eq!(closed, OpenProject::new(with_menu("Other\nTab")));
        open.keep_shared(DesignKind::Menus);
        assert_eq!(open.own(), with_menu("Edited\nLink"));
    }
}
