//! Turns the files in `languages` into the enum `Phrase` and a table of texts for each language.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

fn read(file: &Path) -> Result<Table, Box<dyn Error>> {
    let table = fs::read_to_string(file)?.parse();
    Ok(table.map_err(|error| format!("{}: {error}", file.display()))?)
}

/// Turns `continue_later` into `ContinueLater`.
fn variant_name(key: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    key.split('_').map(capitalised).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    let english = read(Path::new("languages/en.toml"))?;
    let mut phrases = Vec::new();
    for (section, table) in &english {
        let table = table.as_table().ok_or("every phrase belongs in a table")?;
        phrases.extend(table.keys().map(|key| (section, key)));
    }

    let mut code = String::from("tapsight_data::named_enum! { pub enum Phrase {\n");
    for (_, key) in &phrases {
        writeln!(code, "{} = {key:?},", variant_name(key))?;
    }
    code += "} }\nstatic SECTIONS: [Section; Phrase::ALL.len()] = [\n";
    for (section, _) in &phrases {
        writeln!(code, "Section::{},", variant_name(section))?;
    }
    code += "];\n";

    let mut languages = Vec::new();
    for entry in fs::read_dir("languages")? {
        let file = entry?.path();
        let language = file.file_stem().unwrap_or_default().display().to_string();
        let table = read(&file)?;
        // A missing phrase is left empty, and a test names it.
        let text = |&(section, key): &(&String, &String)| {
            let text = table.get(section).and_then(|section| section.get(key));
            text.and_then(Value::as_str).unwrap_or("")
        };
        let texts = Vec::from_iter(phrases.iter().map(text));
        let name = language.to_uppercase();
        writeln!(code, "static {name}: Texts = {texts:?};")?;
        languages.push(format!("({language:?}, &{name})"));
    }
    languages.sort();
    let list = languages.join(", ");
    writeln!(code, "static LANGUAGES: &[(&str, &Texts)] = &[{list}];")?;
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("phrases.rs"),
        code,
    )?)
}
