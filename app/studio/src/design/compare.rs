//! One design, or two side by side.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_project::{Pair, Project, Side};
use tapsight_stimuli::changing;

use super::work::Work;
use crate::ui::controls::{button, choice};

/// The one or two designs of a page: either the project's screens or its menus.
pub struct Designs<T: 'static> {
    work: Work,
    pair: fn(&Project) -> &Pair<T>,
    pair_mut: fn(&mut Project) -> &mut Pair<T>,
    chosen: RwSignal<Side>,
    pub are_two: Memo<bool>,
}

impl<T> Clone for Designs<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Designs<T> {}

impl<T: Clone + PartialEq + Send + Sync> Designs<T> {
    pub fn new(
        work: Work,
        pair: fn(&Project) -> &Pair<T>,
        pair_mut: fn(&mut Project) -> &mut Pair<T>,
    ) -> Self {
        Self {
            work,
            pair,
            pair_mut,
            chosen: RwSignal::new(Side::A),
            are_two: Memo::new(move |_| work.with(|project| pair(project).b.is_some())),
        }
    }

    /// The side whose design the controls change.
    pub fn side(self) -> Side {
        if self.are_two.get() {
            self.chosen.get()
        } else {
            Side::A
        }
    }

    /// The sides that have a design.
    pub fn sides(self) -> &'static [Side] {
        &Side::ALL[..1 + usize::from(self.are_two.get())]
    }

    pub fn choose(self, side: Side) {
        self.chosen
            .maybe_update(|chosen| std::mem::replace(chosen, side) != side);
    }

    pub fn with<R>(self, side: Side, read: impl FnOnce(&T) -> R) -> R {
        self.work
            .with(|project| read((self.pair)(project).get(side)))
    }

    /// A memo of one part of a design, which notifies only when that part changes.
    pub fn part<R: PartialEq + Send + Sync + 'static>(
        self,
        side: Side,
        read: fn(&T) -> R,
    ) -> Memo<R> {
        Memo::new(move |_| self.with(side, read))
    }

    pub fn with_chosen<R>(self, read: impl FnOnce(&T) -> R) -> R {
        self.with(self.side(), read)
    }

    /// Changes one design. Changes in quick succession with the same `burst` name are undone
    /// together.
    pub fn edit(self, side: Side, burst: Option<&'static str>, change: impl FnOnce(&mut T)) {
        self.work.edit_in(burst, |project| {
            change((self.pair_mut)(project).get_mut(side))
        });
    }

    pub fn edit_chosen(self, change: impl FnOnce(&mut T)) {
        self.edit(untrack(|| self.side()), None, change);
    }

    /// The controls that begin a comparison, choose between its designs and end it. `on_compare` is
    /// called when a comparison begins, and `on_keep` is called with the side that is kept when it
    /// ends.
    pub fn switch(
        self,
        on_compare: impl Fn() + Copy + Send + Sync + 'static,
        on_keep: impl Fn(Side) + Copy + Send + Sync + 'static,
    ) -> AnyView {
        let compare = move || {
            self.work
                .edit(|project| (self.pair_mut)(project).b = Some((self.pair)(project).a.clone()));
            self.choose(Side::B);
            on_compare();
        };
        let keep = move || {
            let side = self.chosen.get_untracked();
            self.work
                .edit(|project| (self.pair_mut)(project).keep(side));
            on_keep(side);
        };
        changing(move || match self.are_two.get() {
            false => button("compare", "Compare with a copy")
                .icon(lu::LuColumns2)
                .does(compare),
            true => view! {
                <div class="row">
                    {choice(
                        "Editing",
                        [(Side::A, "Design A"), (Side::B, "Design B")],
                        move || self.side(),
                        move |side| self.choose(side),
                    )}
                    {button("keep", "Keep only this one")
                        .icon(lu::LuX)
                        .class("button bare")
                        .does(keep)}
                </div>
            }
            .into_any(),
        })
    }
}
