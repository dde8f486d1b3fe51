// The `resources` shape in terraform-generator, which checks nothing.
import { TerraformGenerator } from "terraform-generator";
import { earlier } from "./earlier.js";

const generator = new TerraformGenerator();
const made = [];
for (let position = 0; position < Number(process.env.SIZE); position++) {
  const input = earlier(position).map((other) => made[other].attr("id"));
  made.push(generator.resource("terraform_data", `r${position}`, { input }));
}
generator.write({ dir: "generator.out" });
