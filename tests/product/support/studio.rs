//! What a designer or a researcher does in the studio.

use std::path::Path;

use base64::Engine;
use serde_json::json;
use tapsight_data::geometry::Point;

use super::TOKEN;
use super::browser::Browser;
use super::server::Server;

pub const READY: &str = "$('[data-prediction=ready]')";
pub const SHOWN_TIMES: &str = "$$('[data-ms]').map(time => +time.dataset.ms)";
/// Text that looks like a formula and like HTML, and that a page must show literally.
pub const HOSTILE: &str = "=1+1<img src=x onerror=alert(1)>\"'";

pub async fn open(url: &str, page: &str) -> Browser {
    let browser = Browser::desktop().await;
    browser.go(&format!("{url}/studio/{page}")).await;
    browser.wait(READY).await;
    browser
}

/// Opens the dashboard with this query string, already signed in.
pub async fn dashboard(server: &Server, query: &str) -> Browser {
    let browser = Browser::desktop().await;
    browser
        .go(&format!(
            "{}/studio/studies{query}#token={TOKEN}",
            server.url
        ))
        .await;
    browser
}

impl Browser {
    pub async fn act_on(&self, action: &str) {
        let button = format!("[data-action={action}]:not(:disabled)");
        self.press(&button).await;
        self.settle().await;
    }

    pub async fn choose(&self, name: &str) {
        self.press(&format!("[data-choice={name}]")).await;
        self.settle().await;
    }

    pub async fn select(&self, selector: &str, value: &str) {
        self.area(selector).await;
        self.run(&format!(
            "const it = $({}); it.value = {}; it.dispatchEvent(new Event('change', {{ bubbles: \
             true }}))",
            json!(selector),
            json!(value)
        ))
        .await;
        self.settle().await;
    }

    /// Replaces a field's text.
    pub async fn fill(&self, selector: &str, text: &str) {
        self.area(selector).await;
        self.run(&format!(
            "const it = $({}); it.focus(); it.select()",
            json!(selector)
        ))
        .await;
        self.devtools("Input.insertText", json!({ "text": text }))
            .await;
        self.settle().await;
    }

    pub async fn drag(&self, from: Point, to: Point) {
        self.hold(from, to).await;
        self.release().await;
    }

    pub async fn scrub(&self, t_ms: f64) {
        self.run(&format!(
            "const it = $('[data-scrubber]'); it.value = {t_ms}; it.dispatchEvent(new \
             Event('input', {{ bubbles: true }}))"
        ))
        .await;
        self.settle().await;
    }

    /// Hands the page a file as a `drop` or a `paste` would.
    pub async fn hand_over(&self, how: &str, file: &Path, kind: &str) {
        self.hand_to("body", how, file, kind).await;
    }

    pub async fn hand_to(&self, selector: &str, how: &str, file: &Path, kind: &str) {
        let bytes = base64::prelude::BASE64_STANDARD.encode(std::fs::read(file).unwrap());
        let name = json!(file.file_name().unwrap().to_str());
        self.run(&format!(
            "const data = new DataTransfer(); data.items.add(new \
             File([Uint8Array.from(atob('{bytes}'), it => it.charCodeAt(0))], {name}, {{ type: \
             '{kind}' }})); $('{selector}').dispatchEvent('{how}' == 'drop' ? new \
             DragEvent('drop', {{ dataTransfer: data, bubbles: true }}) : new \
             ClipboardEvent('paste', {{ clipboardData: data, bubbles: true }}))"
        ))
        .await;
    }

    pub async fn has_labels(&self, text: &str) {
        self.wait(&format!(
            "{READY} && $('[data-labels]')?.value == {}",
            json!(text)
        ))
        .await;
    }

    /// Waits until the tables of menu items read as `items`, such as "Open 5, Save 9".
    pub async fn has_items(&self, items: &str) {
        let item = "row => `${row.querySelector('th').textContent} \
                    ${row.querySelector('[data-uses]').value}`";
        self.wait(&format!(
            "{READY} && $$('table[data-design] tbody tr').map({item}).join(', ') == '{items}'"
        ))
        .await;
    }

    /// Goes to one of a study's views in the dashboard.
    pub async fn view(&self, name: &str) {
        self.press(&format!(".views [href$={name}]")).await;
    }

    pub async fn says(&self, selector: &str, words: &str) {
        self.wait(&format!(
            "$$({}).some(it => it.textContent.includes({}))",
            json!(selector),
            json!(words)
        ))
        .await;
    }

    /// Waits until the heatmap's hottest cell is within 60 px of a place in the viewport.
    pub async fn hottest_comes_to(&self, x: f32, y: f32) {
        let hottest = "(() => { const canvas = $('[data-heatmap]'), [x, y, w, h] = box(canvas), { \
                       width, height } = canvas; const alphas = \
                       canvas.getContext('2d').getImageData(0, 0, width, height).data.filter((_, \
                       index) => index % 4 == 3), at = alphas.indexOf(255); return [x + (at % \
                       width + 0.5) * w / width, y + (Math.floor(at / width) + 0.5) * h / height] \
                       })()";
        self.wait(&format!(
            "(([x, y]) => Math.hypot(x - {x}, y - {y}) < 60)({hottest})"
        ))
        .await;
    }

    pub async fn charts_painted(&self, count: usize) {
        let painted = "$$('canvas.chart').filter(it => it.width && \
                       it.getContext('2d').getImageData(0, 0, it.width, \
                       it.height).data.some(Boolean)).length";
        self.wait(&format!("{painted} == {count}")).await;
    }

    pub async fn prefer(&self, scheme: &str) {
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        )
        .await;
    }

    /// Takes screenshots at a phone's width in dark mode and at a desktop's in light mode, and
    /// checks that nothing overflows sideways.
    pub async fn portraits(&self, name: &str) {
        for (width, ending, scheme) in [(390, "-phone", "dark"), (1440, "", "light")] {
            self.prefer(scheme).await;
            self.resize(width, 900).await;
            self.resize(
                width,
                self.eval::<u32>("document.documentElement.scrollHeight")
                    .await
                    .min(2600),
            )
            .await;
            self.screenshot(&format!("{name}{ending}")).await;
            assert!(
                self.eval::<bool>("document.documentElement.scrollWidth <= innerWidth")
                    .await,
                "{name} at {width} px"
            );
        }
        self.resize(1440, 900).await;
    }
}
