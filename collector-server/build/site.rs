//! Writes the files that the server embeds, each with a Brotli and a gzip copy.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::wasm::Bound;

pub struct Site {
    folder: PathBuf,
    /// The files that belong to this build. [`Site::finish`] removes all others.
    written: HashSet<PathBuf>,
}

/// Returns the script that starts a page's WebAssembly module. If the module does not load, or
/// fails before it shows its first screen, the script shows the explanation that is in the page's
/// HTML.
fn boot_script(base: &str, name: &str) -> String {
    format!(
        "const boot = document.getElementById('boot');\nconst explain = () => {{ \
         boot.dataset.screen = 'blocked'; document.body.textContent = ''; \
         document.body.append(boot); }};\nconst isOurs = error => error && (error.name == \
         'RuntimeError' || String(error.stack).includes('{name}'));\nconst check = error => \
         isOurs(error) && document.querySelector('[data-screen=loading]') && \
         explain();\naddEventListener('error', event => \
         check(event.error));\naddEventListener('unhandledrejection', event => \
         check(event.reason));\nimport('./{name}.js').then(page => page.default({{ \
         module_or_path: '{base}{name}_bg.wasm' }})).catch(error => {{ explain(); throw error; \
         }});\n"
    )
}

/// Removes the comments and the indentation from a stylesheet, or from a script that wasm-bindgen
/// wrote. Neither has the mark of a comment within a string.
fn compact(source: &str) -> String {
    let mut parts = source.split("/*");
    let mut code = parts.next().unwrap_or_default().to_string();
    code.extend(parts.filter_map(|part| Some(part.split_once("*/")?.1)));
    let lines = code.lines().map(str::trim);
    Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with("//"))).join("\n")
}

/// Where a page goes, and which of its source's stylesheets it does without.
pub struct Destination<'a> {
    pub folder: &'a str,
    /// The relative URL from the page's address to `folder`.
    pub base: &'a str,
    /// The beginnings of the stylesheets' names.
    pub without_styles: &'a [&'a str],
}

impl Site {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            written: HashSet::new(),
        }
    }

    /// Builds a page from the HTML in `source` as Trunk would, by replacing its `data-trunk` links
    /// with a stylesheet and a boot script.
    pub fn page(&mut self, source: &Path, destination: Destination, bound: Bound) -> Result<()> {
        let Destination {
            folder: page,
            base,
            without_styles,
        } = destination;
        let public = source.parent().context("a file lies in a folder")?;
        let mut html = String::new();
        let mut styles = String::new();
        let name = bound.name;
        for line in fs::read_to_string(source)?.lines() {
            let href = || {
                line.split("href=\"")
                    .nth(1)
                    .and_then(|rest| rest.split('"').next())
                    .context("a link has an href")
            };
            if line.contains("data-trunk rel=\"css\"") {
                let file = href()?;
                if !without_styles.iter().any(|start| file.starts_with(start)) {
                    styles += &compact(&fs::read_to_string(public.join(file))?);
                }
            } else if line.contains("data-trunk rel=\"icon\"") {
                self.write(
                    &format!("{page}/icon.svg"),
                    &fs::read(public.join(href()?))?,
                )?;
            } else if line.trim() == "</head>" {
                html += &format!(
                    "<link rel=\"icon\" href=\"{base}icon.svg\">\n<link rel=\"stylesheet\" \
                     href=\"{base}style.css\">\n<link rel=\"modulepreload\" \
                     href=\"{base}{name}.js\">\n<link rel=\"preload\" \
                     href=\"{base}{name}_bg.wasm\" as=\"fetch\" crossorigin>\n<script defer \
                     src=\"{base}boot.js\"></script>\n</head>\n"
                );
            } else if !line.contains("data-trunk") {
                html += line.trim_start();
                html.push('\n');
            }
        }
        let boot = boot_script(base, name);
        self.write(&format!("{page}/index.html"), html.as_bytes())?;
        self.write(&format!("{page}/style.css"), styles.as_bytes())?;
        self.write(&format!("{page}/boot.js"), boot.as_bytes())?;
        self.module(page, &bound)
    }

    /// Writes a web worker's module into the folder `page`, with the script that starts it.
    pub fn worker(&mut self, page: &str, bound: Bound) -> Result<()> {
        let name = bound.name;
        // The page never hears of a rejected promise in its worker, so the loader throws the error.
        let loader = format!(
            "importScripts('./{name}.js');wasm_bindgen({{ module_or_path: './{name}_bg.wasm' \
             }}).catch(error => setTimeout(() => {{ throw error; }}));\n"
        );
        self.write(&format!("{page}/{name}_loader.js"), loader.as_bytes())?;
        self.module(page, &bound)
    }

    fn module(
        &mut self,
        page: &str,
        Bound {
            name,
            script,
            module,
        }: &Bound,
    ) -> Result<()> {
        self.write(
            &format!("{page}/{name}.js"),
            compact(str::from_utf8(script)?).as_bytes(),
        )?;
        self.write(&format!("{page}/{name}_bg.wasm"), module)
    }

    pub fn copy(&mut self, from: &Path, to: &str) -> Result<()> {
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            self.write(
                &format!("{to}/{}", entry.file_name().display()),
                &fs::read(entry.path())?,
            )?;
        }
        Ok(())
    }

    /// Writes one file of the site and its two compressed copies.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let [plain, brotli, gzip] =
            ["", ".br", ".gz"].map(|ending| self.folder.join(format!("{name}{ending}")));
        // Compressing the worker takes many seconds, so unchanged files are skipped. The plain file
        // is written last, so that an interrupted build does not look up to date.
        if !fs::read(&plain).is_ok_and(|earlier| earlier == bytes) {
            fs::create_dir_all(plain.parent().context("a file lies in a folder")?)?;
            let settings = brotli::enc::BrotliEncoderParams {
                quality: 11,
                lgwin: 24,
                ..Default::default()
            };
            brotli::BrotliCompress(&mut &*bytes, &mut fs::File::create(&brotli)?, &settings)?;
            let mut encoder = flate2::write::GzEncoder::new(
                fs::File::create(&gzip)?,
                flate2::Compression::best(),
            );
            encoder.write_all(bytes)?;
            encoder.finish()?;
            fs::write(&plain, bytes)?;
        }
        self.written.extend([plain, brotli, gzip]);
        Ok(())
    }

    /// Removes the files that are left over from earlier builds, and returns the site's folder.
    pub fn finish(self) -> Result<PathBuf> {
        for entry in walkdir::WalkDir::new(&self.folder) {
            let path = entry?.into_path();
            if path.is_file() && !self.written.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(self.folder)
    }
}
