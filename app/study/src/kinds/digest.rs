//! The part of a session's digest that only one kind of study has.

use super::menu::finds::Find;
use super::picture::sighting::Sighting;

pub enum KindDigest {
    /// The shared digest has all that the kind's findings need.
    Nothing,
    TreeTest(Vec<Find>),
    Picture(Vec<Sighting>),
}
