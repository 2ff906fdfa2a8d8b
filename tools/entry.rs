//! `cargo entry`: builds the Windows engine and the zip for Gomocup, and checks the entry rules.

use std::{
    env,
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;
use object::{Architecture, Object, read::pe::PeFile64};
use tengen::internals::game::{
    Point, Size,
    notation::{parse_pair, parse_pos},
};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const USAGE: &str = "Usage: cargo entry [--author NAME] [--country NAME] [--out DIR] [--no-run]
       cargo entry --check EXE";
/// Managers want the prefix, and Gomocup tells a 64-bit build by its name.
const EXE: &str = "pbrain-tengen64.exe";
const MAX_ZIP_BYTES: u64 = 8_000_000;
/// These come with Windows 10. Any other would have to be in the zip.
const SYSTEM_DLLS: [&str; 12] = [
    "kernel32.",
    "ntdll.",
    "msvcrt.",
    "advapi32.",
    "bcrypt",
    "userenv.",
    "ws2_32.",
    "api-ms-win-core-",
    "combase.",
    "ole32.",
    "shell32.",
    "iphlpapi.",
];
const TARGET: &str =
    if cfg!(target_env = "msvc") { "x86_64-pc-windows-msvc" } else { "x86_64-pc-windows-gnu" };

/// A rule, a position, and black's only good move. Under freestyle, each would be won on f3 or g3.
const TRIALS: [(u8, &str, &str); 4] = [
    (0, "c3b8d3c8e3d8g3e8h3o1a8o3", "f3"),
    (1, "c3b8d3c8e3d8g3e8h3o1a8o3", "f8"),
    (4, "c3b8d3c8e3d8g3e8h3o1a8o3", "f8"),
    (9, "c3b3d3h3e3l9f3m9o1n9o3o9", "k9"),
];

struct Options {
    about: Vec<(&'static str, String)>,
    out: PathBuf,
    run: bool,
    /// An exe to check the imports of, instead.
    check: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Options { about, out, run, check } = parse(lexopt::Parser::from_env())?;
    if let Some(exe) = check {
        return check_imports(&fs::read(&exe)?).with_context(|| exe.display().to_string());
    }
    let (exe, zip) = (out.join(EXE), out.join("Tengen.zip"));
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    fs::copy(build(about)?, &exe).with_context(|| format!("cannot write {}", exe.display()))?;
    pack(&exe, &zip).with_context(|| format!("cannot write {}", zip.display()))?;
    check_package(&zip)?;
    if run {
        check_play(&exe).context("the exe failed its trial; --no-run skips that")?;
    }
    println!("{} is ready{}", zip.display(), if run { "" } else { ", but has not been run" });
    Ok(())
}

fn parse(mut flags: lexopt::Parser) -> Result<Options> {
    let mut options = Options { about: Vec::new(), out: "dist".into(), run: true, check: None };
    while let Some(flag) = flags.next()? {
        match flag {
            Long("author") => options.about.push(("TENGEN_AUTHOR", flags.value()?.string()?)),
            Long("country") => options.about.push(("TENGEN_COUNTRY", flags.value()?.string()?)),
            Long("out") => options.out = flags.value()?.into(),
            Long("check") => options.check = Some(flags.value()?.into()),
            Long("no-run") => options.run = false,
            _ => bail!("{}\n{USAGE}", flag.unexpected()),
        }
    }
    for (_, text) in &options.about {
        ensure!(
            !text.contains(|c: char| c == '"' || c.is_control()),
            "ABOUT cannot carry a quote or a line break: {text:?}"
        );
    }
    Ok(options)
}

fn build(about: Vec<(&str, String)>) -> Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args([
            "build",
            "--release",
            "--locked",
            "--no-default-features",
            "--bin=pbrain-tengen",
            "--target",
            TARGET,
        ])
        .arg("--target-dir")
        .arg(&folder)
        // This also overrules a `target-cpu` of the entrant's, which the tournament's machine may lack.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+crt-static\x1f-Cstrip=symbols")
        .envs(about)
        .status()?;
    ensure!(
        status.success(),
        "the build failed; it needs `rustup target add {TARGET}` and, outside Windows, MinGW-w64"
    );
    Ok(folder.join(TARGET).join("release/pbrain-tengen.exe"))
}

fn pack(exe: &Path, zip: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(File::create(zip)?);
    for (name, bytes) in [(EXE, &fs::read(exe)?[..]), ("LICENSE.txt", include_bytes!("../LICENSE"))]
    {
        writer.start_file(name, SimpleFileOptions::default())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish().map(drop)?)
}

/// Reads the zip back, as the organisers will.
fn check_package(zip: &Path) -> Result<()> {
    let length = fs::metadata(zip)?.len();
    ensure!(length < MAX_ZIP_BYTES, "the zip has {length} bytes, and the limit is {MAX_ZIP_BYTES}");
    let mut bytes = Vec::new();
    ZipArchive::new(File::open(zip)?)?.by_name(EXE)?.read_to_end(&mut bytes)?;
    check_imports(&bytes)?;
    println!(
        "ok: {EXE} is at the root of a zip of {:.1} MB, and needs only Windows's own DLLs",
        length as f64 / 1e6
    );
    Ok(())
}

fn check_imports(exe: &[u8]) -> Result<()> {
    let program = PeFile64::parse(exe)?;
    ensure!(program.architecture() == Architecture::X86_64, "the exe is not for x86-64");
    for import in program.imports()? {
        let dll = String::from_utf8_lossy(import?.library()).to_lowercase();
        ensure!(comes_with_windows(&dll), "the exe needs {dll}, which Windows may lack");
    }
    Ok(())
}

fn comes_with_windows(dll: &str) -> bool {
    SYSTEM_DLLS.iter().any(|known| dll.starts_with(known))
}

fn check_play(exe: &Path) -> Result<()> {
    let mut command = Command::new(if cfg!(windows) { exe } else { Path::new("wine") });
    command.args(cfg!(not(windows)).then_some(exe)).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = command
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let (mut stdin, stdout) =
        engine.stdin.take().zip(engine.stdout.take()).context("it has no pipes")?;
    let (sender, replies) = mpsc::channel();
    thread::spawn(move || {
        let lines = BufReader::new(stdout).lines().map_while(Result::ok);
        lines.filter(|line| !line.starts_with("MESSAGE ")).try_for_each(|line| sender.send(line))
    });
    let result = converse(|request| {
        writeln!(stdin, "{request}")?;
        replies
            .recv_timeout(Duration::from_secs(60))
            .with_context(|| format!("no answer to {request:?}"))
    });
    engine.kill()?;
    engine.wait()?;
    result
}

fn converse(mut ask: impl FnMut(&str) -> Result<String>) -> Result<()> {
    let about = ask("ABOUT")?;
    ensure!(about.starts_with("name="), "its first words are {about:?}");
    println!("ok: {about}");
    ensure!(ask("START 20")? == "OK", "it refuses the 20x20 board");
    for (rule, stones, expected) in TRIALS {
        ensure!(ask("START 15")? == "OK", "it refuses the 15x15 board");
        let moves = parse_pos(stones, Size::STANDARD)?;
        let row = |(number, point): (usize, &Point)| {
            format!("{},{},{}\n", point.x(), point.y(), 1 + (moves.len() - number) % 2)
        };
        let rows: String = moves.iter().enumerate().map(row).collect();
        let reply = ask(&format!(
            "INFO timeout_turn 1000\nINFO max_memory 70000000\nINFO rule {rule}\nBOARD\n{rows}DONE"
        ))?;
        let played = parse_pair(&reply, Size::STANDARD)?.to_string();
        ensure!(
            played == expected,
            "under rule {rule} it plays {played} after {stones}, not {expected}"
        );
    }
    println!("ok: it takes a 20x20 board, and knows freestyle, standard, renju and caro");
    Ok(())
}

#[test]
fn the_c_runtime_of_msvc_is_not_taken_for_part_of_windows() {
    let dlls = [
        "kernel32.dll",
        "bcryptprimitives.dll",
        "vcruntime140.dll",
        "api-ms-win-crt-heap-l1-1-0.dll",
    ];
    assert_eq!(dlls.map(comes_with_windows), [true, true, false, false]);
}
