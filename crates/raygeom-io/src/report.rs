use crate::advice::{Advice, Wording, method_name};
use crate::printable::{Printable, excerpt};
use std::collections::BTreeMap;
use std::fmt;

/// A summary of an import: what each layer contributed, what was skipped, and any warnings.
/// `Display` gives a short list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// A report for each layer of the file, in the file's order.
    pub layers: Vec<LayerReport>,
    /// Warnings for the user, such as guesses that were made, missing parts and lost precision.
    pub warnings: Vec<String>,
    /// The name of the file's coordinate reference system, or `None` if the file gives none.
    pub crs: Option<String>,
    /// The scene's unit of distance, such as `metres` or `US survey feet`, or `None` if the
    /// coordinate system does not determine it.
    pub unit: Option<String>,
    /// Import options that may resolve warnings, keyed by the warning's index in
    /// [`warnings`](Self::warnings).
    pub advice: BTreeMap<usize, Advice>,
}

/// A summary of what was imported from one layer of a file, and what was skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerReport {
    /// The layer's name.
    pub name: String,
    /// The layer mask of the layer's objects, or 0 if an imported layer contributed none.
    pub mask: u64,
    /// The number of solid objects imported from the layer.
    pub objects: usize,
    /// The number of markers (labelled points) imported from the layer.
    pub markers: usize,
    /// The number of regions (non-solid shapes) imported from the layer. Their source items are
    /// also counted in [`skipped`](Self::skipped).
    pub regions: usize,
    /// The number of the layer's items that were not imported as solid, keyed by the reason.
    pub skipped: BTreeMap<String, usize>,
}

impl Report {
    /// Appends each piece of advice to the text of its warning, using `wording` to name the option.
    /// This empties [`advice`](Self::advice).
    pub fn word_advice(&mut self, wording: Wording) {
        for (position, advice) in std::mem::take(&mut self.advice) {
            if let Some(warning) = self.warnings.get_mut(position) {
                *warning += &Printable(advice.clause(wording)).to_string();
            }
        }
    }

    pub(crate) fn warn_with(&mut self, warning: String, advice: Advice) {
        let (position, printable) = (self.warnings.len(), Printable(&warning).to_string());
        self.warn(warning);
        if self.warnings.get(position) == Some(&printable) {
            self.advice.insert(position, advice);
        }
    }

    /// Adds a warning once. A file with very many different faults gets the first few named.
    pub(crate) fn warn(&mut self, warning: String) {
        const MOST: usize = 20;
        let warning = Printable(warning).to_string();
        match self.warnings.len() {
            ..MOST if !self.warnings.contains(&warning) => self.warnings.push(warning),
            MOST if !self.warnings.contains(&warning) => {
                self.warnings.push("further warnings are left out".to_owned());
            }
            _ => {}
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layers.iter().try_for_each(|layer| writeln!(f, "{layer}"))?;
        self.unit.iter().try_for_each(|unit| writeln!(f, "distances are in {unit}"))?;
        self.warnings.iter().enumerate().try_for_each(|(position, warning)| {
            let advice = self.advice.get(&position).map(|advice| advice.clause(method_name));
            writeln!(f, "warning: {warning}{}", Printable(advice.unwrap_or_default()))
        })
    }
}

impl fmt::Display for LayerReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(
            f,
            "layer {:?}: {} object{}",
            excerpt(&self.name),
            self.objects,
            plural(self.objects)
        )?;
        if self.markers > 0 {
            write!(f, ", {} marker{}", self.markers, plural(self.markers))?;
        }
        if self.regions > 0 {
            write!(f, ", {} region{}", self.regions, plural(self.regions))?;
        }
        self.skipped
            .iter()
            .try_for_each(|(reason, count)| write!(f, "; skipped {count} ({reason})"))
    }
}
