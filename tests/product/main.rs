//! Tests of the whole product: the real executable, its database and real browsers, all on loopback.
//!
//! A name that starts with a letter and a number, such as `d1`, is that row of the table in `docs/reliability.md`.

#![allow(clippy::unwrap_used)]

mod access;
mod attention_model;
mod commands;
mod dashboard;
mod editing_study;
mod engines;
mod faults;
mod fuzzed;
mod load;
mod menu_model;
mod menu_study;
mod models;
mod peers;
mod phones;
mod recruiting;
mod replay;
mod research;
mod returning;
mod saving;
mod store;
mod studio_attention;
mod studio_menu;
mod studio_project;
mod studio_speed;
mod support;
mod trackers;
mod typing;
