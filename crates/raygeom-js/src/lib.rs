//! The WebAssembly half of the JavaScript package.
//!
//! The TypeScript half checks arguments, keeps the users' data and builds the results. Only numbers cross between
//! the two in a query: its arguments as parameters, and a small result in one shared output buffer.

mod characters;
mod level;
mod output;
mod queries;
mod shapes;
mod world;

use raygeom::MapError;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./hooks.js")]
extern "C" {
    /// Asks the running query's filter about an object. It never throws.
    fn accepts(id: f64) -> bool;
    /// Asks whether a projectile bounces off the hit that is in the output buffer. It never throws.
    fn ricochets() -> bool;
    /// Returns one of the files that were given with the level that is being opened.
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(path: &str) -> Option<Vec<u8>>;
}

#[wasm_bindgen]
extern "C" {
    type RangeError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> RangeError;
}

/// The error is a `RangeError`, or else the cause as a string, to which the TypeScript half adds the argument's name.
type Outcome<T> = Result<T, JsValue>;

fn cause(error: impl std::fmt::Display) -> JsValue {
    error.to_string().into()
}

/// Returns a function that attributes an error to an argument.
fn attribute_to(argument: &str) -> impl Fn(MapError) -> JsValue {
    move |error| {
        RangeError::new(&format!("{argument}: {}", error.into_cause(level::get_option))).into()
    }
}
