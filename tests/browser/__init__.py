"""Tests in real browsers. A package, so that the browsers are closed as soon as these tests are over."""
