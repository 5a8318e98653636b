//! Compiles the example site and the Lua runtime in, and links rmod so that no module's
//! LD_LIBRARY_PATH reaches it.

#![allow(clippy::print_stdout, clippy::disallowed_methods)]

#[path = "link/order.rs"]
mod order;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    embed_example_site(&out)?;
    compile_lua_runtime(&out)?;
    let is = |name, value| env::var(name).is_ok_and(|found| found == value);
    let already_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !already_static {
        link_statically(&out)?;
    }
    if is("CARGO_CFG_TARGET_OS", "linux") && is("PROFILE", "release") {
        order::keep_load_together(&out)?;
    }
    Ok(())
}

fn embed_example_site(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=modulefiles");
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::from("modulefiles")];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            match path.strip_prefix("modulefiles") {
                Ok(name) if path.is_file() => {
                    files.push((name.to_owned(), fs::read_to_string(&path)?))
                }
                _ => folders.push(path),
            }
        }
    }
    files.sort();
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let stamp = hasher.finish();
    let code = format!(
        "const STAMP: &str = \"{stamp:016x}\";\nconst FILES: &[(&str, &str)] = &{files:?};\n"
    );
    fs::write(out.join("example_site.rs"), code)
}

/// Writes the bytecode of each part of the runtime, which saves every command from parsing it.
fn compile_lua_runtime(out: &Path) -> io::Result<()> {
    const DIRECTORY: &str = "src/lang/lua/runtime";
    println!("cargo::rerun-if-changed={DIRECTORY}");
    // Bytecode is only for a processor with the same byte order. Lua loads source in its place too.
    let is_for_little_endian = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|end| end == "little");
    let can_compile = is_for_little_endian == cfg!(target_endian = "little");
    let lua = mlua::Lua::new();
    for entry in fs::read_dir(DIRECTORY)? {
        let entry = entry?;
        if entry
            .path()
            .extension()
            .is_none_or(|ending| ending != "lua")
        {
            continue;
        }
        let mut code = fs::read(entry.path())?;
        if can_compile {
            // This is `CHUNK_NAME` of `runtime/mod.rs`.
            let compiled = lua.load(&code).set_name("=rmod").into_function();
            let failed = |error| io::Error::other(format!("{:?}: {error}", entry.path()));
            code = compiled.map_err(failed)?.dump(false);
        }
        fs::write(out.join(entry.file_name()), code)?;
    }
    Ok(())
}

/// `+crt-static` would also apply to procedural macros unless a target is named, and `cargo install --git`
/// ignores the file that could set it. So the shared libraries that rustc asks for are shadowed, for the
/// binary alone, by linker scripts that name the archives.
fn link_statically(out: &Path) -> io::Result<()> {
    let (Some(libc), Some(libm), Some(unwinder)) =
        (library("libc.a"), library("libm.a"), library("libgcc_eh.a"))
    else {
        println!(
            "cargo::warning=no static C library (glibc-static): linking dynamically, so LD_PRELOAD reaches rmod"
        );
        // DT_RPATH, unlike RUNPATH, is searched before LD_LIBRARY_PATH.
        for found in ["libc.so.6", "libgcc_s.so.1"]
            .into_iter()
            .filter_map(library)
        {
            let folder = fs::canonicalize(found.with_file_name(""))?;
            println!(
                "cargo::rustc-link-arg-bins=-Wl,--disable-new-dtags,-rpath,{}",
                folder.display()
            );
        }
        return Ok(());
    };
    let shadows = out.join("static");
    fs::create_dir_all(&shadows)?;
    fs::write(
        shadows.join("libc.so"),
        format!("GROUP({libc:?} {unwinder:?} -lgcc)"),
    )?;
    fs::write(shadows.join("libm.so"), format!("INPUT({libm:?})"))?;
    fs::write(shadows.join("libgcc_s.so"), format!("INPUT({unwinder:?})"))?;
    // Before glibc 2.34 these are libraries of their own.
    for name in ["pthread", "dl", "rt", "util"] {
        if let Some(archive) = library(&format!("lib{name}.a")) {
            fs::write(
                shadows.join(format!("lib{name}.so")),
                format!("INPUT({archive:?})"),
            )?;
        }
    }
    println!("cargo::rustc-link-arg-bins=-L{}", shadows.display());
    // A position-independent program patches its own tables at every start, which takes a tenth
    // of a small load.
    println!("cargo::rustc-link-arg-bins=-static");
    println!("cargo::rustc-link-arg-bins=-no-pie");
    Ok(())
}

/// Where the C compiler finds a library.
fn library(name: &str) -> Option<PathBuf> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let answer = Command::new(linker)
        .arg(format!("-print-file-name={name}"))
        .output()
        .ok()?;
    Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim()))
        .filter(|path| path.is_absolute())
}
