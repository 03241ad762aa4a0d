//! Runs the inspector on a page's canvas.

use raygeom_inspector::{Browser, Inspector};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    let create = |context: &eframe::CreationContext<'_>| {
        let browser = Browser::new(&context.egui_ctx);
        Ok(Box::new(Inspector::new(Box::new(browser))) as Box<dyn eframe::App>)
    };
    eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), Box::new(create)).await
}
