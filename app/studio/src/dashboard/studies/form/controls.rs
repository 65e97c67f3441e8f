//! The control for each type of field.

use leptos::prelude::*;
use tapsight_study::session::document::Value;

use super::parts::{Choice, Control, Field};
use super::state::Form;
use crate::ui::controls::{fault, help};

fn shown_text(form: Form, field: StoredValue<Field>) -> String {
    let field = field.read_value();
    form.value(&field.path)
        .map(|value| field.show(&value))
        .unwrap_or_default()
}

fn enter(form: Form, field: StoredValue<Field>, typed: &str) {
    let field = field.get_value();
    let before = untrack(|| form.value(&field.path));
    form.set(&field.path, field.read(typed, before.as_ref()));
}

fn typed(form: Form, field: StoredValue<Field>, name: String) -> AnyView {
    // While the person types, the field keeps their own spelling, such as a comma at the end.
    let being_typed = RwSignal::new(None::<String>);
    let text = move || being_typed.get().unwrap_or_else(|| shown_text(form, field));
    let on_input = move |event: web_sys::Event| {
        let typed = event_target_value(&event);
        enter(form, field, &typed);
        being_typed.set(Some(typed));
    };
    let on_blur = move |_| {
        let path = field.read_value().path.clone();
        if path.starts_with("texts.") && untrack(text).trim().is_empty() {
            form.set(&path, None);
        }
        being_typed.try_set(None);
    };
    if !matches!(
        field.read_value().control,
        Control::LongText | Control::Lines
    ) {
        return view! {
            <input
                name=name
                dir="auto"
                autocomplete="off"
                prop:value=text
                on:input=on_input
                on:blur=on_blur
            />
        }
        .into_any();
    }
    // The box never shrinks. Leaving it would otherwise move the button that is being pressed.
    let rows = Memo::new(move |before: Option<&usize>| {
        let needed: usize = text()
            .split('\n')
            .map(|line| 1 + line.chars().count() / 70)
            .sum();
        needed.clamp(before.copied().unwrap_or(1), 14)
    });
    view! {
        <textarea
            name=name
            dir="auto"
            rows=rows
            prop:value=text
            on:input=on_input
            on:blur=on_blur
        ></textarea>
    }
    .into_any()
}

fn select(form: Form, field: StoredValue<Field>, name: String, choices: Vec<Choice>) -> AnyView {
    let chosen = Memo::new(move |_| shown_text(form, field));
    let option = move |&(value, label): &Choice| {
        view! {
            <option value=value prop:selected=move || *chosen.read() == value>
                {label}
            </option>
        }
    };
    let options = choices.iter().map(option).collect_view();
    // The file may have a value that the form does not offer, such as another language.
    let own_value = move || {
        let is_offered = choices.iter().any(|(value, _)| *chosen.read() == *value);
        (!is_offered).then(|| {
            view! {
                <option selected disabled>
                    {chosen.get()}
                </option>
            }
        })
    };
    view! {
        <select name=name on:change=move |event| enter(form, field, &event_target_value(&event))>
            {options}
            {own_value}
        </select>
    }
    .into_any()
}

fn checkbox(
    name: String,
    label: String,
    is_checked: Signal<bool>,
    set: impl Fn(bool) + 'static,
) -> AnyView {
    view! {
        <label class="checkbox">
            <input
                type="checkbox"
                name=name
                prop:checked=is_checked
                on:change=move |event| set(event_target_checked(&event))
            />
            {label}
        </label>
    }
    .into_any()
}

fn checks(form: Form, path: StoredValue<String>, choices: Vec<Choice>) -> AnyView {
    let ticked = move || {
        form.value(&path.read_value())
            .and_then(|list| list.as_array().cloned())
            .unwrap_or_default()
    };
    let check = move |(value, label): Choice| {
        let set = move |is_checked| {
            let mut values = untrack(ticked);
            values.retain(|other| other.as_str() != Some(value));
            values.extend(bool::then_some(is_checked, value.into()));
            form.set(&path.get_value(), Some(Value::Array(values)));
        };
        let is_checked = Signal::derive(move || ticked().contains(&value.into()));
        checkbox(
            format!("{}.{value}", path.read_value()),
            label.into(),
            is_checked,
            set,
        )
    };
    choices.into_iter().map(check).collect_view().into_any()
}

pub fn view(form: Form, field: Field) -> AnyView {
    let Field {
        path,
        half,
        label,
        control,
        ..
    } = field.clone();
    let name = half.map_or(path.clone(), |half| format!("{path}.{half}"));
    let is_wide = matches!(
        control,
        Control::LongText | Control::Lines | Control::Checks(_)
    ) || path == "title";
    let note = (!field.help.is_empty()).then(|| help(field.help));
    let path = StoredValue::new(path);
    let field = StoredValue::new(field);
    let labelled =
        |control| view! { <label class="control">{label.clone()} {control}</label> }.into_any();
    let control = match control {
        Control::Switch => {
            let is_on = Signal::derive(move || form.value(&path.read_value()) == Some(true.into()));
            checkbox(name, label.clone(), is_on, move |is_on| {
                form.set(&path.get_value(), Some(is_on.into()))
            })
        }
        Control::Checks(choices) => view! {
            <fieldset class="checks">
                <legend>{label.clone()}</legend>
                {checks(form, path, choices)}
            </fieldset>
        }
        .into_any(),
        Control::Select(choices) => labelled(select(form, field, name, choices)),
        _ => labelled(typed(form, field, name)),
    };
    // Of a pair's two fields, only the second shows the pair's error.
    let error = Signal::derive(move || form.fault(&path.read_value()).filter(|_| half != Some(0)));
    view! {
        <div class="setting" class:wide=is_wide>
            {control}
            {note}
            {fault(error)}
        </div>
    }
    .into_any()
}
