//! Compiles crates for the browser.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::{Bindgen, Output};

const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "wasm";

/// Installs Rust's WebAssembly target with rustup if it is missing.
pub fn ensure_target() -> Result<()> {
    let rustc = env::var_os("RUSTC").context("cargo sets RUSTC")?;
    let printed = Command::new(rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?
        .stdout;
    let libraries = PathBuf::from(String::from_utf8(printed)?.trim());
    if !libraries.exists() {
        let added = Command::new("rustup")
            .args(["target", "add", TARGET])
            .status()
            .is_ok_and(|status| status.success());
        ensure!(
            added && libraries.exists(),
            "Rust's WebAssembly target is missing. Run: rustup target add {TARGET}"
        );
    }
    Ok(())
}

/// Compiles `packages` to WebAssembly, and returns the folder that holds the modules. Compiler
/// flags apply to a whole cargo run, so each set of flags needs its own `target` folder.
pub fn compile(root: &Path, target: &Path, packages: &[&str], flags: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").context("cargo sets CARGO")?);
    cargo.current_dir(root).args([
        "build",
        "--locked",
        "--target",
        TARGET,
        "--profile",
        PROFILE,
    ]);
    cargo.args(packages.iter().flat_map(|package| ["--package", package]));
    // A nested cargo would deadlock on the outer cargo's folders, so it gets its own. It must not
    // inherit the outer one's flags or its clippy wrapper either.
    cargo
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_BUILD_BUILD_DIR", target)
        .env("CARGO_ENCODED_RUSTFLAGS", flags);
    let inherited = |name: &str| {
        ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"].contains(&name)
            || name.starts_with("CARGO_PROFILE_RELEASE_")
    };
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(inherited)) {
        cargo.env_remove(name);
    }
    ensure!(
        cargo.stdout(std::io::stderr()).status()?.success(),
        "{} did not compile for the browser",
        packages.join(" and ")
    );
    Ok(target.join(TARGET).join(PROFILE))
}

/// What wasm-bindgen produces: a WebAssembly module and the JavaScript that loads it.
pub struct Bound {
    pub name: &'static str,
    pub script: Vec<u8>,
    pub module: Vec<u8>,
}

/// Where a module will run.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// A page that must run on old phones. Its script is an ES module.
    Participant,
    Studio,
    /// A web worker. Its script is a classic script and not an ES module, as it is with Trunk.
    Worker,
}

/// Marks reference types as disabled in the module's list of features. The standard library lists
/// them as enabled whatever flags we pass. wasm-bindgen would then keep JavaScript values in an
/// `externref` table, which crashes iOS 15 to 16.3.
fn turn_off_reference_types(module: &mut [u8]) -> Result<()> {
    const ENTRY: &[u8] = b"+\x0freference-types";
    let entry = module
        .windows(ENTRY.len())
        .rposition(|bytes| bytes == ENTRY);
    module[entry.context("the module does not list its features")?] = b'-';
    Ok(())
}

/// Removes the code for streams. Leptos depends on a crate that exports it, so the linker keeps it,
/// but no page uses it.
fn remove_streams(module: &mut walrus::Module) {
    let exports = module
        .exports
        .iter()
        .filter(|export| export.name.contains("intounderlying"));
    for id in Vec::from_iter(exports.map(walrus::Export::id)) {
        module.exports.delete(id);
    }
    walrus::passes::gc::run(module);
}

/// Renames the functions that the module imports to `import0`, `import1` and so on, and returns the
/// module's script with the same renaming.
///
/// wasm-bindgen ends each of the original names with a 16-digit hash, which does not compress.
fn shorten_import_names(output: &mut Output) -> String {
    let mut javascript = output.js().to_string();
    for (number, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        if import.name.starts_with("__wbg_") {
            let short_name = format!("import{number}");
            javascript = javascript.replace(&import.name, &short_name);
            import.name = short_name;
        }
    }
    javascript
}

/// Runs wasm-bindgen on the module `name` in `folder`, unless its earlier output is up to date.
pub fn bind(folder: &Path, name: &'static str, host: Host) -> Result<Bound> {
    let input = folder.join(format!("{name}.wasm"));
    let out = folder.join("bound");
    let script = out.join(format!("{name}.js"));
    let module = out.join(format!("{name}_bg.wasm"));
    let modified = |file: &Path| {
        file.metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
    };
    if modified(&script).min(modified(&module)) <= modified(&input) {
        let mut bindgen = Bindgen::new();
        if host == Host::Worker {
            bindgen.no_modules(true)?
        } else {
            bindgen.web(true)?
        };
        let mut bytes = fs::read(&input)?;
        if host == Host::Participant {
            turn_off_reference_types(&mut bytes)?;
        }
        let mut output = bindgen
            .input_bytes(name, bytes)
            .out_name(name)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate_output()?;
        let javascript = shorten_import_names(&mut output);
        remove_streams(output.wasm_mut());
        fs::create_dir_all(&out)?;
        fs::write(&script, javascript)?;
        fs::write(&module, output.wasm_mut().emit_wasm())?;
    }
    Ok(Bound {
        name,
        script: fs::read(script)?,
        module: fs::read(module)?,
    })
}
