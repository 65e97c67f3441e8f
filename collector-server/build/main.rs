//! Builds the pages that the executable embeds, so that one cargo command builds the whole product.

mod site;
mod wasm;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::site::Destination;
use crate::wasm::Host;

/// This environment variable can name a folder of built pages, which are then not built again.
const PAGES: &str = "TAPSIGHT_PAGES";

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed={PAGES}");
    let pages = match env::var_os(PAGES) {
        Some(folder) => {
            let folder = fs::canonicalize(folder)
                .with_context(|| format!("{PAGES} must be an absolute path to a folder"))?;
            ensure!(
                folder.join("studio/index.html").is_file(),
                "{PAGES} names a folder without built pages"
            );
            println!("cargo::rerun-if-changed={}", folder.display());
            folder
        }
        None => build()?,
    };
    println!("cargo::rustc-env=TAPSIGHT_SITE={}", pages.display());
    Ok(())
}

/// Builds every page, and returns the folder that holds them.
fn build() -> Result<PathBuf> {
    let package =
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").context("cargo sets CARGO_MANIFEST_DIR")?);
    let root = package
        .parent()
        .context("the package lies in a workspace")?;
    for source in [
        "Cargo.toml",
        "Cargo.lock",
        "NOTICES.txt",
        "app",
        "models/data",
        "models/predict",
        "models/shipped",
        "models/synthesis",
        "public",
    ] {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    // OUT_DIR is <target>/<profile>/build/<package>/out. Every profile and command shares
    // <target>/wasm.
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let target = out
        .ancestors()
        .find(|folder| folder.ends_with("build"))
        .and_then(|build| build.parent()?.parent());
    let work = target.unwrap_or(&out).join("wasm");
    fs::create_dir_all(&work)?;
    // Two cargo commands may run at once, so they take turns in the shared folder.
    let lock = fs::File::create(work.join("lock"))?;
    lock.lock()?;

    wasm::ensure_target()?;
    let participant = wasm::compile(
        root,
        &work.join("participant"),
        &["tapsight-participant"],
        "-Ctarget-feature=-reference-types",
    )?;
    let studio = wasm::compile(
        root,
        &work.join("studio"),
        &["tapsight-studio", "tapsight-worker"],
        "-Ctarget-feature=+simd128",
    )?;

    let mut site = site::Site::new(work.join("site"));
    for (folder, module, without_styles) in [
        ("participant/any", "tapsight-participant", &[][..]),
        ("participant/menu", "tapsight-menu", &["editor", "picture"]),
        (
            "participant/picture",
            "tapsight-picture",
            &["editor", "menu"],
        ),
    ] {
        site.page(
            &root.join("public/participant.html"),
            Destination {
                folder,
                base: &format!("../{folder}/"),
                without_styles,
            },
            wasm::bind(&participant, module, Host::Participant)?,
        )?;
    }
    site.page(
        &root.join("public/studio.html"),
        Destination {
            folder: "studio",
            base: "",
            without_styles: &[],
        },
        wasm::bind(&studio, "tapsight-studio", Host::Studio)?,
    )?;
    site.worker(
        "studio",
        wasm::bind(&studio, "tapsight-worker", Host::Worker)?,
    )?;
    site.write("studio/NOTICES.txt", &fs::read(root.join("NOTICES.txt"))?)?;
    site.write(
        "studio/sample.png",
        &fs::read(root.join("public/sample/sample.png"))?,
    )?;
    site.copy(&root.join("models/shipped"), "studio/shipped")?;
    site.finish()
}
