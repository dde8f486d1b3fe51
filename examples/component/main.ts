// A reusable component, its tests, and policies. Run `synth get` first.
import { App, Output, Stack } from "tfsynth";
import * as aws from "./.gen/aws/index.js";
import { applyHouseRules } from "./policies.js";
import { WorkQueue } from "./work-queue.js";

const app = new App();
applyHouseRules(app, "payments");

const stack = new Stack(app, "prod");
new aws.Provider(stack, "aws", { region: "eu-west-1" });
const invoices = new WorkQueue(stack, "invoices", { name: "invoices", attempts: 5 });
new WorkQueue(stack, "receipts", { name: "receipts" });
new Output(stack, "invoices_url", { value: invoices.url });

export default app;
