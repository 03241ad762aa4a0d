use egui::Color32;
use egui::ecolor::Hsva;

/// The canvas's colours, in the light theme or the dark.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    is_dark: bool,
    pub background: Color32,
    pub grid: Color32,
    pub text: Color32,
    pub faint: Color32,

    pub selection: Color32,
    pub ray: Color32,
    pub inward: Color32,
    pub outward: Color32,
    pub slabs: [Color32; 2],
    pub visited: Color32,
    pub light: Color32,
}

/// The colours of one layer's shapes.
#[derive(Clone, Copy, Debug)]
pub struct LayerColors {
    pub fill: Color32,
    pub outline: Color32,
    /// It stands for both, on a shape that is too small to have an outline.
    pub small: Color32,
}

impl Palette {
    pub fn new(is_dark: bool) -> Self {
        let pick = |light: u32, dark: u32| {
            let [_, r, g, b] = if is_dark { dark } else { light }.to_be_bytes();
            Color32::from_rgb(r, g, b)
        };
        Self {
            is_dark,
            background: pick(0xfbfaf7, 0x14171c),
            grid: pick(0xe0ded6, 0x272c35),
            text: pick(0x20252b, 0xe6e9ee),
            faint: pick(0x7d8794, 0x8590a0),

            selection: pick(0x0a6ee0, 0x55aaff),
            ray: pick(0xd97400, 0xffb340),
            inward: pick(0xd32222, 0xff5c5c),
            outward: pick(0x13883a, 0x4cd97b),
            slabs: [pick(0x00879e, 0x3cc8e0), pick(0x9a3bc4, 0xd08cff)],
            visited: pick(0xc2188c, 0xff6ec7),
            light: pick(0xffd04d, 0xffdf80),
        }
    }

    /// The first layer is a quiet blue. Each next one is a golden angle further round the hues, which
    /// keeps any few of them apart.
    pub fn layer(&self, bit: u32) -> LayerColors {
        let (hue, strength) =
            ((0.6 + 0.381_966 * bit as f32).fract(), if bit == 0 { 0.55 } else { 0.85 });
        let outline: Color32 =
            Hsva::new(hue, strength, if self.is_dark { 0.6 } else { 0.22 }, 1.0).into();
        let tint: Color32 = Hsva::new(hue, strength + 0.1, 0.55, 1.0).into();
        let fill = self.background.lerp_to_gamma(tint, 0.38);
        LayerColors { fill, outline, small: fill.lerp_to_gamma(outline, 0.6) }
    }

    /// Neighbouring depths are far apart in hue, and none is the crossings' red or green.
    pub fn depth(&self, depth: u32) -> Color32 {
        const HUES: [f32; 5] = [0.62, 0.78, 0.52, 0.15, 0.88];
        let (saturation, value) = if self.is_dark { (0.75, 0.7) } else { (0.97, 0.42) };
        Hsva::new(HUES[depth as usize % HUES.len()], saturation, value, 1.0).into()
    }
}
