//! Buttons, choices and notes.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{IconData, icon};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;

/// One option of a control, as the name by which code and tests know it, and its label.
pub type Choice = (String, String);

/// A row of radio buttons. The chosen one is given by its index.
pub fn segmented(
    title: &'static str,
    choices: Vec<Choice>,
    chosen: Signal<usize>,
    choose: Rc<dyn Fn(usize)>,
) -> AnyView {
    let option = |(index, (name, label)): (usize, Choice)| {
        let choose = choose.clone();
        view! {
            <label data-choice=name>
                <input
                    type="radio"
                    name=title
                    prop:checked=move || chosen.get() == index
                    on:change=move |_| choose(index)
                />
                <span>{label}</span>
            </label>
        }
    };
    view! {
        <fieldset class="segmented">
            <legend>{title}</legend>
            <div>{choices.into_iter().enumerate().map(option).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

/// A [`segmented`] control that works with values in place of indices.
pub fn choice<T: Copy + PartialEq + ToString + Send + Sync + 'static, const N: usize>(
    title: &'static str,
    options: [(T, impl Into<String>); N],
    chosen: impl Fn() -> T + Send + Sync + 'static,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    let values = options.each_ref().map(|option| option.0);
    let index = Signal::derive(move || {
        values
            .iter()
            .position(|&value| value == chosen())
            .unwrap_or(N)
    });
    let choices = options
        .into_iter()
        .map(|(value, label)| (value.to_string(), label.into()))
        .collect();
    segmented(
        title,
        choices,
        index,
        Rc::new(move |index| choose(values[index])),
    )
}

/// A drop-down list. The chosen option is given by its name. `hook` is the name by which tests find
/// the list.
pub fn select(
    title: &str,
    hook: &'static str,
    choices: Vec<Choice>,
    chosen: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let option = |(name, label): Choice| {
        let value = name.clone();
        view! {
            <option value=value prop:selected=move || *chosen.read() == name>
                {label}
            </option>
        }
    };
    let choose: Box<dyn Fn(String)> = Box::new(choose);
    view! {
        <select
            data-select=hook
            aria-label=title.to_string()
            on:change=move |event| choose(event_target_value(&event))
        >
            {choices.into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

pub fn labelled(title: &'static str, control: AnyView) -> AnyView {
    view! { <label class="control">{title} {control}</label> }.into_any()
}

/// A labelled checkbox. `hook` is the name by which tests find it.
pub fn checkbox(title: &'static str, hook: &'static str, is_checked: RwSignal<bool>) -> AnyView {
    view! {
        <label class="checkbox" data-check=hook>
            <input type="checkbox" bind:checked=is_checked />
            {title}
        </label>
    }
    .into_any()
}

/// A labelled text field. `hook` is the name by which tests find it.
pub fn field(
    title: &'static str,
    hook: &'static str,
    hint: &'static str,
    text: RwSignal<String>,
) -> AnyView {
    labelled(
        title,
        view! { <input name=hook placeholder=hint autocomplete="off" spellcheck="false" bind:value=text /> }.into_any(),
    )
}

/// A builder for a button. [`Button::does`] finishes it and returns the view.
pub struct Button {
    action: &'static str,
    label: String,
    icon: Option<IconData>,
    class: &'static str,
    disabled: Signal<bool>,
}

/// Begins a button. `action` is the name by which tests find it.
pub fn button(action: &'static str, label: impl Into<String>) -> Button {
    Button {
        action,
        label: label.into(),
        icon: None,
        class: "button",
        disabled: Signal::stored(false),
    }
}

impl Button {
    pub fn icon(self, icon: IconData) -> Self {
        Self {
            icon: Some(icon),
            ..self
        }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn primary(self) -> Self {
        self.class("button primary")
    }

    pub fn disabled(self, disabled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self {
            disabled: Signal::derive(disabled),
            ..self
        }
    }

    /// Returns the view of the button, which calls `act` when it is clicked.
    pub fn does(self, act: impl Fn() + 'static) -> AnyView {
        self.erased(Box::new(act))
    }

    fn erased(self, act: Box<dyn Fn()>) -> AnyView {
        let Self {
            action,
            label,
            icon: picture,
            class,
            disabled,
        } = self;
        // A bare button shows only its icon, so its label becomes a tooltip.
        let title = class.contains("bare").then(|| label.clone());
        view! {
            <button
                type="button"
                class=class
                data-action=action
                title=title
                disabled=move || disabled.get()
                on:click=move |_| act()
            >
                {picture.map(icon)}
                <span>{label}</span>
            </button>
        }
        .into_any()
    }
}

/// A read-only text field, with a button that copies its text.
pub fn copyable(title: &'static str, text: String) -> AnyView {
    let input = NodeRef::<leptos::html::Input>::new();
    let copied = RwSignal::new(false);
    let value = text.clone();
    let copy = move || {
        input
            .get_untracked()
            .iter()
            .for_each(HtmlInputElement::select);
        // A page served over plain HTTP cannot use the clipboard, so there the text is only
        // selected.
        if window().is_secure_context() {
            let writing = JsFuture::from(window().navigator().clipboard().write_text(&text));
            spawn_local(async move {
                copied.try_set(writing.await.is_ok());
            });
        }
    };
    view! {
        <div class="copyable">
            <label class="control">
                {title} <input readonly data-link=title value=value node_ref=input />
            </label>
            <button type="button" class="button" on:click=move |_| copy()>
                {icon(lu::LuCopy)}
                {move || if copied.get() { "Copied" } else { "Copy" }}
            </button>
        </div>
    }
    .into_any()
}

pub fn caution(text: String) -> AnyView {
    view! {
        <p class="caution" data-caution>
            {icon(lu::LuInfo)}
            <span>{text}</span>
        </p>
    }
    .into_any()
}

pub fn help(text: impl Into<String>) -> AnyView {
    view! { <p class="help">{text.into()}</p> }.into_any()
}

pub fn fault(text: Signal<Option<String>>) -> AnyView {
    view! {
        <p class="fault" role="alert">
            {move || text.get()}
        </p>
    }
    .into_any()
}

pub fn panel(title: impl Into<String>, body: AnyView) -> AnyView {
    view! {
        <section class="panel">
            <h2>{title.into()}</h2>
            {body}
        </section>
    }
    .into_any()
}

/// A table of text. A `#` at the start of a heading is not shown, and marks a column of numbers.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> AnyView {
    fn erased(headings: &[&str], rows: Vec<Vec<String>>) -> AnyView {
        let class = |column: usize| {
            if headings[column].starts_with('#') {
                "number"
            } else {
                ""
            }
        };
        let heading = |(column, text): (usize, &&str)| view! { <th class=class(column)>{text.trim_start_matches('#').to_string()}</th> };
        let row = |cells: Vec<String>| {
            view! {
                <tr>
                    {cells
                        .into_iter()
                        .enumerate()
                        .map(|(column, text)| view! { <td class=class(column)>{text}</td> })
                        .collect_view()}
                </tr>
            }
        };
        view! {
            <div class="scrolls">
                <table>
                    <thead>
                        <tr>{headings.iter().enumerate().map(heading).collect_view()}</tr>
                    </thead>
                    <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    }
    erased(headings, rows.into_iter().collect())
}
