//! A picture must not replace a file that the command reads, or one that its rows go to.

use anyhow::{Result, ensure};
use raygeom::{Map, Output, is_same_file};
use same_file::Handle;
use std::path::Path;

/// `input` is the file of rays, poses or points, if there is one.
pub fn check_picture(path: &Path, map: &Map, input: Option<&Path>) -> Result<()> {
    // Only a regular file has content to lose, and opening a pipe to identify it could block.
    let target = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_target = |stream: std::io::Result<Handle>| target.is_some() && stream.ok() == target;
    let name = path.display();
    let reads_stdin = input == Some(Path::new("-"));
    ensure!(
        !(reads_stdin && is_target(Handle::stdin())),
        "{name} is the input; choose another name"
    );
    // Under a name such as /dev/stdout, it is intended.
    ensure!(
        path.starts_with("/dev") || !is_target(Handle::stdout()),
        "{name} is where the rows go; choose another name"
    );
    ensure!(
        !input.is_some_and(|input| is_same_file(path, input)),
        "{name} is the input; choose another name"
    );
    Ok(map.check_overwrite(path, Output::Picture)?)
}
