//! Starts the inspector, in a window or on a page.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod page;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    desktop::main()
}

/// The page calls [`page::start`] once it has read the unsaved work, if there is any.
#[cfg(target_arch = "wasm32")]
fn main() {}
