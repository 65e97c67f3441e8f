//! A tree test's own results: each task's scores, and where people went.

use maud::{Markup, html};
use tapsight_study::kinds::menu::findings::{Place, TaskFindings, TreeFindings};

use crate::kinds::task_parts::{differences, percent, time};

const MOST_PLACES: usize = 5;

fn places(title: &str, places: &[Place], people: usize) -> Markup {
    html! {
        div {
            table {
                thead { tr { th { (title) } th.number { "People" } } }
                tbody {
                    @for place in places.iter().take(MOST_PLACES) {
                        tr {
                            th scope="row" { bdi { (place.path) } @if place.is_right { " " small { "right" } } }
                            td.number { (place.people) " of " (people) }
                        }
                    }
                    @if places.is_empty() { tr { td colspan="2" { "None" } } }
                }
            }
        }
    }
}

fn overview(tasks: &[TaskFindings]) -> Markup {
    html! {
        div.scrolls {
            table {
                thead {
                    tr {
                        th { "Task" } th { "Menu" }
                        @for heading in ["People", "Success", "Direct", "Gave up", "Median time"] { th.number { (heading) } }
                    }
                }
                tbody {
                    @for task in tasks {
                        tr data-task-scores={ (task.condition) "/" (task.number) } {
                            th scope="row" { (task.number) ". " bdi { (task.prompt) } }
                            td { bdi { (task.condition) } }
                            td.number { (task.success.people) }
                            td.number { (percent(task.success.percent)) }
                            td.number { (percent(task.direct.percent)) }
                            td.number { (task.gave_up) }
                            td.number { (time(task.median_ms)) }
                        }
                    }
                }
            }
        }
    }
}

fn routes(task: &TaskFindings) -> Markup {
    let people = task.success.people;
    html! {
        div.tree-task data-task={ (task.condition) "/" (task.number) } {
            h3 { (task.number) ". " bdi { (task.prompt) } }
            p.help { "In " bdi { (task.condition) } ", the answer is " bdi { (task.answers.join(" or ")) } "." }
            div.places {
                (places("First choice", &task.first_choices, people))
                (places("First wrong turn", &task.wrong_turns, people))
                (places("Wrong answer", &task.wrong_choices, people))
            }
        }
    }
}

pub fn section(findings: &TreeFindings) -> Markup {
    html! {
        (overview(&findings.tasks))
        p.help { "A task is direct if the person never went back, whether or not they were right. Figures in brackets are 95% intervals." }
        (differences(&findings.task_differences))
        @for task in &findings.tasks { (routes(task)) }
    }
}
