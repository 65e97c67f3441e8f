//! A slider that moves through time, with a play button.

use gloo::timers::callback::Interval;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::now_ms;

use super::controls::button;

const TICK_MS: u32 = 30;

#[derive(Clone, Copy)]
pub struct Scrubber {
    position_ms: RwSignal<f64>,
    duration_ms: Signal<f64>,
}

impl Scrubber {
    pub fn new(duration_ms: Signal<f64>) -> Self {
        Self {
            position_ms: RwSignal::new(0.0),
            duration_ms,
        }
    }

    pub fn t_ms(self) -> f64 {
        self.position_ms.get().min(self.duration_ms.get())
    }

    pub fn view(self) -> AnyView {
        let is_playing = RwSignal::new(false);
        let ticker = StoredValue::new_local(None);
        Effect::new(move || {
            let mut last_ms = now_ms();
            let tick = move || {
                let passed_ms = now_ms() - std::mem::replace(&mut last_ms, now_ms());
                self.position_ms.update(|t_ms| *t_ms += passed_ms);
                if self.position_ms.get_untracked() >= self.duration_ms.get_untracked() {
                    is_playing.set(false);
                }
            };
            ticker.set_value(is_playing.get().then(|| Interval::new(TICK_MS, tick)));
        });
        let toggle = move || {
            if self.position_ms.get_untracked() >= self.duration_ms.get_untracked() {
                self.position_ms.set(0.0);
            }
            is_playing.update(|is_playing| *is_playing ^= true);
        };
        let play = move || {
            let (label, icon) = if is_playing.get() {
                ("Pause", lu::LuPause)
            } else {
                ("Play", lu::LuPlay)
            };
            button("play", label)
                .icon(icon)
                .class("button bare")
                .does(toggle)
        };
        view! {
            <div class="scrubber">
                {changing(play)}
                <input
                    type="range"
                    data-scrubber
                    aria-label="Time"
                    step="any"
                    max=move || self.duration_ms.get()
                    prop:value=move || self.t_ms()
                    on:input=move |event| {
                        self.position_ms.set(event_target_value(&event).parse().unwrap_or(0.0))
                    }
                />
                <output>
                    {move || {
                        format!(
                            "{:.1} of {:.1} s",
                            self.t_ms() / 1000.0,
                            self.duration_ms.get() / 1000.0,
                        )
                    }}
                </output>
            </div>
        }
        .into_any()
    }
}
