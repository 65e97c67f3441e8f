//! Runs ONNX graphs. No other module in this crate uses tract.

mod convolution;
pub mod lanes;
pub mod lstm;
mod operators;
pub mod planes;
mod pointwise;
mod sum;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ndarray::{ArrayD, ArrayViewD};
use tract_onnx::prelude::TractResult;
use tract_onnx::prelude::*;

use crate::{Error, ModelFiles};

/// The cache of plans is emptied when it grows past this size. That is enough for every menu length
/// in a large table, and it bounds memory while a window is being resized.
const MAX_PLANS: usize = 64;

/// A graph whose inputs and outputs are all `f32`.
pub struct Graph {
    file: &'static str,
    model: InferenceModel,
    metadata: HashMap<String, String>,
    /// An optimised plan for each set of input shapes met so far. The files have symbolic sizes,
    /// but tract is several times faster with concrete ones.
    plans: HashMap<Vec<Vec<usize>>, Arc<TypedRunnableModel>>,
}

impl Graph {
    pub fn load(files: &ModelFiles, file: &'static str) -> Result<Self, Error> {
        let onnx = &operators::supported();
        let mut bytes = files.get(file)?;
        let unreadable = |cause| {
            Error::in_file(
                file,
                format!("not a model that Tapsight can run: {cause:#}"),
            )
        };
        let proto = onnx.proto_model_for_read(&mut bytes).map_err(unreadable)?;
        let model = operators::parse(onnx, &proto).map_err(unreadable)?;
        let metadata = proto
            .metadata_props
            .into_iter()
            .map(|entry| (entry.key, entry.value))
            .collect();
        Ok(Self {
            file,
            model,
            metadata,
            plans: HashMap::new(),
        })
    }

    /// Reads a number from the graph's metadata.
    pub fn number(&self, key: &str) -> Result<f64, Error> {
        let value = self.metadata.get(key).and_then(|value| value.parse().ok());
        value.ok_or_else(|| Error::in_file(self.file, format!("its metadata has no number {key}")))
    }

    /// Runs the graph, and checks that its outputs are finite and have the `expected` shapes.
    pub fn run<const N: usize>(
        &mut self,
        inputs: &[ArrayViewD<f32>],
        expected: [&[usize]; N],
    ) -> Result<[ArrayD<f32>; N], Error> {
        let outputs = self
            .evaluate(inputs)
            .map_err(|cause| Error::in_file(self.file, cause))?;
        if !outputs.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error::in_file(
                self.file,
                "the model gave a value that is not a number",
            ));
        }
        let fits = outputs.iter().map(ArrayD::shape).eq(expected);
        let outputs = outputs.try_into().ok().filter(|_| fits);
        outputs.ok_or_else(|| {
            Error::in_file(
                self.file,
                format!("expected outputs of shapes {expected:?}"),
            )
        })
    }

    /// Runs the graph with no check of its outputs.
    pub fn evaluate(&mut self, inputs: &[ArrayViewD<f32>]) -> TractResult<Vec<ArrayD<f32>>> {
        if self.model.inputs.len() != inputs.len() {
            tract_onnx::tract_core::internal::bail!(
                "expected a graph with {} inputs",
                inputs.len()
            );
        }
        if self.plans.len() > MAX_PLANS {
            self.plans.clear();
        }
        let plan = match self
            .plans
            .entry(inputs.iter().map(|input| input.shape().to_vec()).collect())
        {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut model = self.model.clone();
                for (index, shape) in entry.key().iter().enumerate() {
                    model.set_input_fact(index, f32::fact(shape).into())?;
                }
                entry.insert(model.into_optimized()?.into_runnable()?)
            }
        };
        let tensors = inputs
            .iter()
            .map(|input| Tensor::from(input.to_owned()).into())
            .collect();
        plan.run(tensors)?
            .into_iter()
            .map(|output| output.into_tensor().into_plain_array())
            .collect()
    }
}
