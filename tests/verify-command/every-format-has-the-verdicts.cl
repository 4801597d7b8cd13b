// RUN: exits 1 sheath verify %s --block 4 --grid 1 --format json | FileCheck %s --check-prefix=JSON
// RUN: exits 1 sheath verify %s --block 4 --grid 1 --format sarif | FileCheck %s --check-prefix=SARIF
// RUN: sheath verify %s --block 1 --grid 1 | FileCheck %s --check-prefix=ALONE

// JSON: "kernels": [
// JSON: "assumes": [
// JSON: "bounds": "proved",
// JSON-NEXT: "column": 13,
// JSON-NEXT: "contract": "none",
// JSON-NEXT: "divergence": "proved",
// JSON-NEXT: "file": "{{.*}}.cl",
// JSON-NEXT: "findings": [
// JSON: "rule": "verify.race",
// JSON: "line": [[@LINE+10]],
// JSON-NEXT: "name": "shift",
// JSON-NEXT: "race": "violated"
// JSON: "status": 1

// SARIF: "executionSuccessful": true
// SARIF: "relatedLocations": [
// SARIF: "ruleId": "verify.race"

// ALONE: 1 kernel: 1 proved
kernel void shift(global int *a) { a[get_global_id(0)] = a[get_global_id(0) + 1]; }
