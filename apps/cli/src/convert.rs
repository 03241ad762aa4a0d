//! `raygeom convert`.

use crate::input::SceneArgs;
use crate::tell;
use anyhow::{Context, Result, ensure};
use raygeom::{Format, Output, is_same_file};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: SceneArgs,
    /// The scene file to write
    #[arg(value_name = "OUTPUT.json")]
    output: PathBuf,
}

pub fn run(Args { input, output }: &Args) -> Result<()> {
    let is_json = output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("json"));
    ensure!(is_json, "{}: convert writes a scene file, whose name ends in .json", output.display());
    let map = input.open_quietly()?;
    if map.format() == Some(Format::Scene) && is_same_file(&input.path, output) {
        map.check_overwrite(output, Output::Scene).context("the options leave some of it out")?;
        // Writing it again could only lose something, such as a key that this release does not know.
        tell(format_args!("{} is a scene file already, and is left as it is", output.display()));
        return Ok(());
    }
    map.save(output)?;
    map.report().to_string().lines().for_each(tell);
    tell(format_args!("wrote {}", output.display()));
    Ok(())
}
