//! Runs the participant's pages on the JavaScript engine of iOS 15, which Bun 0.0.38 contains.

use std::path::PathBuf;
use std::process::Command;

use crate::support::api;
use crate::support::pictures::{CLICK_TASK, picture_server};
use crate::support::*;

/// A script that runs a page against a fake window, and prints each screen that the page builds.
/// This version of Bun can run code only as a macro.
const HARNESS: &str = r#"
export async function run() {
  const frames = [];
  const nothing = () => {};
  const node = () => fake({ setAttribute: (name, value) => name == "data-screen" && console.log(value) });
  const fake = own => new Proxy(Object.assign(nothing.bind(), own), { get: (it, key) => key in it ? it[key] : node(), apply: node });
  let now = 0;
  const window = {
    document: fake({ getElementById: id => id == "phrases" ? fake({ textContent: "[]" }) : node() }), Window: Object, Element: Object, HTMLElement: Object, AbortController: Object,
    // The engine's fault shows when a zero comes out of a table of JavaScript's values.
    innerWidth: 1440, innerHeight: 900, screenX: 0, screenY: 0,
    location: { pathname: "/s/study", search: "", hash: "" }, performance: { now: () => now++ }, crypto: node(),
    addEventListener: nothing, removeEventListener: nothing, scrollTo: nothing, setTimeout: nothing, clearTimeout: nothing,
    requestAnimationFrame: then => frames.push(then), queueMicrotask: then => frames.push(then),
    fetch: async () => ({ ok: true, text: async () => Bun.readFile("welcome.json") }),
    TextEncoder: class { encode(text) { return Uint8Array.from(unescape(encodeURIComponent(text)), c => c.charCodeAt(0)); } },
    TextDecoder: class { decode(bytes = []) { return decodeURIComponent(escape(String.fromCharCode(...bytes))); } },
  };
  window.self = window.window = window.globalThis = window;
  const page = Bun.readFile("page.js").replace(/^export (\{.*)?/gm, "").replace(/import\.meta/g, "{}");
  try {
    Function("window", `with (window) { ${page}; return initSync }`)(window)({ module: new Uint8Array(Bun.readFileBytes("page.wasm")) });
    for (let turn = 0; turn < 2000; turn++) await frames.shift()?.(now += 16);
    console.log("no trap");
  } catch (error) { console.log(`${error}\n${error.stack}`); }
  // This Bun crashes after a macro that returns nothing.
  return <null />;
}"#;

#[tokio::test]
#[ignore = "needs the engine that tests/run installs"]
async fn each_module_reaches_consent_without_a_trap() {
    let engine = PathBuf::from(std::env::var_os("TAPSIGHT_TEST_OLD_ENGINE").unwrap());
    let server = picture_server(CLICK_TASK).await;
    server.write("harness.js", HARNESS);
    server.write(
        "main.js",
        "import { run } from 'macro:./harness.js'; run();",
    );
    for (study, module) in [
        ("menu", "menu/tapsight-menu"),
        ("s", "picture/tapsight-picture"),
        ("editing", "any/tapsight-participant"),
    ] {
        for (name, path) in [
            ("page.js", format!("participant/{module}.js")),
            ("page.wasm", format!("participant/{module}_bg.wasm")),
            ("welcome.json", format!("api/studies/{study}")),
        ] {
            let response = api::client()
                .get(format!("{}/{path}", server.url))
                .send()
                .await
                .unwrap();
            server.write(
                name,
                response.error_for_status().unwrap().bytes().await.unwrap(),
            );
        }
        let mut bun = Command::new(engine.join("node_modules/bun-cli-linux-x64/bin/bun"));
        bun.args(["build", "main.js"])
            .current_dir(server.path())
            .env("LD_LIBRARY_PATH", engine.join("openssl/lib"));
        // The bug is in the engine's compilers, which a phone uses for code that has run often.
        // Turning the interpreter off makes the engine use them from the start.
        let printed = bun.env("JSC_useWasmLLInt", "0").ok();
        assert!(
            ["consent", "no trap"]
                .iter()
                .all(|line| printed.lines().any(|it| it == *line)),
            "{study}: {printed}"
        );
    }
}
