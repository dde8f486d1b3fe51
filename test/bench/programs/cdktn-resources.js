// The `resources` shape in CDK Terrain's fastest form: plain JavaScript, and no validation.
import { App, DataResource, TerraformStack } from "cdktn";
import { earlier } from "./earlier.js";

const app = new App({ skipValidation: true, stackTraces: false });
const stack = new TerraformStack(app, "bench");
const made = [];
for (let position = 0; position < Number(process.env.SIZE); position++) {
  made.push(new DataResource(stack, `r${position}`, { input: earlier(position).map((other) => made[other].id) }));
}
app.synth();
