use super::Sketch;
use egui::Stroke;

/// Every fifth line is stronger, and the axes are strongest.
pub fn draw(sketch: &mut Sketch) {
    let (view, steps) = (sketch.camera.visible(), sketch.camera.drawn_grid_step());
    for (axis, step) in steps.to_array().into_iter().enumerate() {
        let lines = (f64::from(view.min()[axis]) / step).ceil() as i64
            ..=(f64::from(view.max()[axis]) / step).floor() as i64;
        // Zoomed in past what `f32` resolves, the view's rounded edges can be very many steps apart.
        for line in lines.take(1000) {
            let mut ends = [view.min(), view.max()];
            ends.iter_mut().for_each(|end| end[axis] = (line as f64 * step) as f32);
            let color = match line {
                0 => sketch.palette.faint.gamma_multiply(0.45),
                _ if line % 5 == 0 => sketch.palette.grid,
                _ => sketch.palette.grid.gamma_multiply(0.4),
            };
            sketch.line(ends, Stroke::new(1.0, color));
        }
    }
}
