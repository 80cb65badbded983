def test_a_hidden_project_leaves_the_list_and_comes_back(owner_client, project, api):
    owner_client.post(f"/projects/{project.pk}/settings/hide/", {"hidden": ""})
    listed = owner_client.get("/").context
    assert (list(listed["projects"]), list(listed["hidden"])) == ([], [project])
    api.put(f"/api/v1/projects/{project.pk}", {"name": project.name, "hidden": False})
    assert list(owner_client.get("/").context["projects"]) == [project]


def test_a_project_is_renamed_but_not_to_a_name_that_is_taken(owner_client, project):
    owner_client.post("/", {"name": "other"})
    path = f"/projects/{project.pk}/settings/rename/"
    assert "already a project" in owner_client.post(path, {"name": " other "}).text
    owner_client.post(path, {"name": "final"})
    project.refresh_from_db()
    assert project.name == "final"


def test_the_api_names_a_value_of_the_wrong_type(api):
    assert api.post("/api/v1/projects", {"name": 7}).data["detail"] == "name must be text."
    nested = api.post("/api/v1/projects", "[" * 100_000, content_type="application/json")
    assert "nested too deeply" in nested.data["detail"]
