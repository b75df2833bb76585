//! The OpenRPC description of the protocol.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::{Call, Error, Progress};

pub(crate) struct Describer {
    generator: SchemaGenerator,
    methods: Vec<Value>,
}

impl Describer {
    pub fn add<C: Call>(&mut self) {
        let schema = C::json_schema(&mut self.generator).to_value();
        let is_required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let mut params: Vec<Value> = (schema["properties"].as_object().into_iter().flatten())
            .map(|(name, schema)| {
                json!({"name": name, "description": schema["description"], "required": is_required(name), "schema": schema})
            })
            .collect();
        params.sort_by_key(|param| param["required"] == false);
        params.push(json!({
            "name": "timeoutMs",
            "description": "Stop the call after this many milliseconds.",
            "required": false,
            "schema": {"type": "integer", "minimum": 0},
        }));
        self.methods.push(json!({
            "name": C::METHOD,
            "description": schema["description"],
            "paramStructure": "by-name",
            "params": params,
            "result": {"name": "result", "schema": self.generator.subschema_for::<C::Answer>()},
        }));
    }
}

/// The document that `rpc.discover` returns and `protocol/openrpc.json` holds.
pub fn openrpc() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut describer = Describer { generator: settings.into_generator(), methods: Vec::new() };
    crate::methods::describe_all(&mut describer);
    describer.generator.subschema_for::<Error>();
    describer.generator.subschema_for::<Progress>();
    json!({
        "openrpc": "1.3.2",
        "info": {
            "title": "mird",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "LLVM's AMDGPU machine passes as a service. Over WebSocket, `pipeline.subscribe` takes the \
                            parameters of `pipeline.run` and sends `pipeline.progress` notifications of type Progress.",
        },
        "methods": describer.methods,
        "components": {"schemas": describer.generator.take_definitions(true)},
    })
}
