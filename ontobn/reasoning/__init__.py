"""From statements to skeletons: inheritance, deduction, evidence, paths and cycles."""
