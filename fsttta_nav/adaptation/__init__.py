"""Test-time adaptation for any torch module: FSTTA and FIND. Knows nothing of navigation."""
