//! Tests of the whole product: the real executable, its database and real browsers, all on
//! loopback.
//!
//! A test whose name starts with a letter and a number, such as `d1`, checks that row of the table
//! in `docs/reliability.md`. A test whose name starts with `reference_` needs data from real
//! people, and `tests/run` skips it if that data is missing.

#![allow(clippy::unwrap_used)]

mod access;
mod analysis;
mod attention_model;
mod attention_training;
mod commands;
mod counterbalancing;
mod dashboard;
mod dashboard_statements;
mod designs;
mod editing_study;
mod editor_behaviour;
mod engines;
mod erasing;
mod faults;
mod figures;
mod fuzzed;
mod gaze;
mod languages;
mod leaving;
mod lists;
mod load;
mod menu_model;
mod menu_reading;
mod menu_study;
mod menu_training;
mod menu_trees;
mod models;
mod odd_data;
mod old_engine;
mod payment;
mod peers;
mod phones;
mod picture_dashboard;
mod picture_files;
mod picture_gaze;
mod picture_model;
mod picture_speed;
mod picture_study;
mod picture_training;
mod questionnaires;
mod recruiting;
mod released;
mod replay;
mod report;
mod research;
mod returning;
mod saving;
mod sharing_a_computer;
mod stimulus;
mod store;
mod studio_attention;
mod studio_menu;
mod studio_pictures;
mod studio_project;
mod studio_speed;
mod studio_trees;
mod study_form;
mod sub_path;
mod support;
mod trackers;
mod typing;
