from django.core.files.uploadedfile import SimpleUploadedFile


def test_a_large_upload_is_in_no_folder_while_its_request_lasts(rf, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR, content = tmp_path, b"a post\n" * 500_000
    request = rf.post("/", {"file": SimpleUploadedFile("posts.csv", content)})
    assert request.FILES["file"].read() == content
    assert list(tmp_path.iterdir()) == []
    request.close()
