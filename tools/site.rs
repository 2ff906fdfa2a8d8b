//! `cargo site [FOLDER]` builds the static site: the page of `tengen play`, with a worker in place
//! of the server.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = env::args_os().nth(1).map_or(root.join("dist/site"), PathBuf::from);
    let mut files = vec![
        ("tengen.wasm.bin".to_owned(), engine(root)?),
        ("LICENSE".to_owned(), fs::read(root.join("LICENSE"))?),
    ];
    // The site's own files come last, and replace the server's of the same name.
    for (from, to) in ["", "page/", "study/", "vendor/", "words/"]
        .map(|folder| (folder, folder))
        .into_iter()
        .chain([("site/", "")])
    {
        for entry in fs::read_dir(root.join("web").join(from))? {
            let (name, path) =
                entry.map(|entry| (entry.file_name().display().to_string(), entry.path()))?;
            if path.is_file() && !name.starts_with("report.") && !name.ends_with(".d.ts") {
                let name = format!("{to}{}", name.replace("play.html", "index.html"));
                files.retain(|(old, _)| *old != name);
                files.push((name, fs::read(path)?));
            }
        }
    }
    files.sort();

    // Any change to a file changes the service worker, which is how a browser learns of a release.
    let mut release = DefaultHasher::new();
    files.hash(&mut release);
    let names: Vec<_> =
        files.iter().map(|(name, _)| name.clone()).filter(|name| name != "offline.js").collect();
    let engine_bytes =
        files.iter().find(|(name, _)| name.ends_with(".bin")).map_or(0, |(_, bytes)| bytes.len());
    let blanks = [
        ("\"RELEASE\"", format!("\"{:016x}\"", release.finish())),
        ("[\"FILES\"]", format!("{names:?}")),
        ("Number(\"ENGINE_BYTES\")", engine_bytes.to_string()),
        ("<!-- manifest -->", "<link rel=\"manifest\" href=\"manifest.json\">".to_owned()),
    ];
    let mut total = 0;
    for (name, bytes) in files {
        let fill = |text| {
            blanks
                .iter()
                .fold(text, |text: String, (blank, value)| text.replace(blank, value))
                .into_bytes()
        };
        let (path, bytes) = (
            out.join(name),
            String::from_utf8(bytes).map_or_else(|binary| binary.into_bytes(), fill),
        );
        total += bytes.len();
        fs::create_dir_all(path.parent().unwrap_or(&out))
            .and_then(|()| fs::write(&path, bytes))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("{}: {:.2} MB", out.display(), total as f64 / 1e6);
    Ok(())
}

/// Compressed here, since a plain file server will not. Its name does not end in .gz, which some
/// servers would undo on the way.
fn engine(root: &Path) -> Result<Vec<u8>> {
    let folder = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    let build = "rustc --locked --lib --release --crate-type cdylib --no-default-features --features site --target";
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(root)
        .args(build.split(' '))
        .args([TARGET, "--target-dir"])
        .arg(&folder)
        .args(["--", "-Cstrip=symbols"]);
    ensure!(
        cargo.status()?.success(),
        "the engine did not build; it needs `rustup target add {TARGET}`"
    );
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&fs::read(root.join(folder).join(TARGET).join("release/tengen.wasm"))?)?;
    Ok(packer.finish()?)
}
